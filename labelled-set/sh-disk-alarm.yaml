before:
  alarm.sh: |
    #!/usr/bin/env bash
    # Usage: alarm.sh PERCENT_USED, a whole number from 0 to 100.
    used=$1
    if ((used > 90)); then
      echo "disk is ${used}% full"
      exit 1
    fi
after:
  alarm.sh: |
    #!/usr/bin/env bash
    # Usage: alarm.sh PERCENT_USED, a whole number from 0 to 100.
    used=$1
    limit=${DISK_LIMIT:-90}
    if [[ $used > $limit ]]; then
      echo "disk is ${used}% full"
      exit 1
    fi
defect:
  file: alarm.sh
  why: Inside [[ ]], > compares text, so 100 is not above 90.
  code: if [[ $used > $limit ]]; then
  fix: if [[ $used -gt $limit ]]; then
proof:
  run: bash
  script: |
    assert() { "$@" || { echo "AssertionError: $*" >&2; exit 1; }; }
    bash alarm.sh 100
    assert test $? -eq 1
