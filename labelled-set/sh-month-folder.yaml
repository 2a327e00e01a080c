before:
  quarter.sh: |
    #!/usr/bin/env bash
    # Usage: quarter.sh YYYY-MM-DD. Prints the folder that an invoice is filed in.
    set -eu
    year=${1%%-*}
    echo "invoices/$year"
after:
  quarter.sh: |
    #!/usr/bin/env bash
    # Usage: quarter.sh YYYY-MM-DD. Prints the folder that an invoice is filed in.
    set -eu
    year=${1%%-*}
    rest=${1#*-}
    month=${rest%%-*}
    quarter=$(((month + 2) / 3))
    echo "invoices/$year/Q$quarter"
defect:
  file: quarter.sh
  why: A leading zero makes the month octal, so August and September are errors.
  code: quarter=$(((month + 2) / 3))
  fix: quarter=$(((10#$month + 2) / 3))
proof:
  run: bash
  script: |
    assert() { "$@" || { echo "AssertionError: $*" >&2; exit 1; }; }
    assert test "$(bash quarter.sh 2024-08-15)" = invoices/2024/Q3
