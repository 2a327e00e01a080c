before:
  ci.sh: |
    #!/usr/bin/env bash
    # Usage: ci.sh COMMAND... The merge is blocked unless this exits 0.
    set -eu
    "$@"
    echo 'tests passed'
after:
  ci.sh: |
    #!/usr/bin/env bash
    # Usage: ci.sh COMMAND... The merge is blocked unless this exits 0.
    set -eu
    mkdir -p logs
    echo "running: $*"
    "$@" 2>&1 | tee logs/test.log
    echo 'tests passed'
defect:
  file: ci.sh
  why: The pipeline's status is that of tee, so failing tests pass.
  code: '"$@" 2>&1 | tee logs/test.log'
  fix: (set -o pipefail; "$@" 2>&1 | tee logs/test.log)
proof:
  run: bash
  script: |
    assert() { "$@" || { echo "AssertionError: $*" >&2; exit 1; }; }
    bash ci.sh false
    assert test $? -ne 0
