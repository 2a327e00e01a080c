before:
  errors.sh: |
    #!/usr/bin/env bash
    # Prints how many requests in a log ended with a 5xx status. Each line is: STATUS PATH
    errors=0
    while read -r status _; do
      if ((status >= 500)); then errors=$((errors + 1)); fi
    done < "$1"
    echo "$errors"
after:
  errors.sh: |
    #!/usr/bin/env bash
    # Prints how many requests in a log ended with a 5xx status. Each line is: STATUS PATH
    errors=0
    grep -v ' /health$' -- "$1" | while read -r status _; do
      if ((status >= 500)); then errors=$((errors + 1)); fi
    done
    echo "$errors"
defect:
  file: errors.sh
  why: The loop runs in a subshell, so the count is lost.
  code: |-
    grep -v ' /health$' -- "$1" | while read -r status _; do
      if ((status >= 500)); then errors=$((errors + 1)); fi
    done
  fix: |-
    while read -r status _; do
      if ((status >= 500)); then errors=$((errors + 1)); fi
    done < <(grep -v ' /health$' -- "$1")
proof:
  run: bash
  script: |
    assert() { "$@" || { echo "AssertionError: $*" >&2; exit 1; }; }
    printf '500 /a\n503 /health\n200 /b\n' > log
    assert test "$(bash errors.sh log)" = 1
