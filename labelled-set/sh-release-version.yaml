before:
  release.sh: |
    #!/usr/bin/env bash
    set -euo pipefail

    version=$(cat VERSION)
    echo "app-$version.tar.gz" >> releases.txt
after:
  release.sh: |
    #!/usr/bin/env bash
    set -euo pipefail

    record() {
      local name=$1
      local version=$(cat VERSION)
      echo "$name-$version.tar.gz" >> releases.txt
    }

    record app
    record app-docs
defect:
  file: release.sh
  why: local hides the status of the command, so a missing VERSION file releases an empty version.
  code: local version=$(cat VERSION)
  fix: |-
    local version
      version=$(cat VERSION)
proof:
  run: bash
  script: |
    assert() { "$@" || { echo "AssertionError: $*" >&2; exit 1; }; }
    bash release.sh
    assert test ! -e releases.txt
