before:
  subscribe.sh: |
    #!/usr/bin/env bash
    # Usage: subscribe.sh LIST ADDRESS
    set -eu
    list=$1
    printf '%s\n' "$2" >> "$list"
    echo "subscribed"
after:
  subscribe.sh: |
    #!/usr/bin/env bash
    # Usage: subscribe.sh LIST ADDRESS
    set -eu
    list=$1
    address=$(printf '%s' "$2" | tr '[:upper:]' '[:lower:]')
    printf '%s\n' "$address" >> "$list"
    sort -u -- "$list" > "$list"
    echo "subscribed"
defect:
  file: subscribe.sh
  why: The redirection empties the file before sort has read it.
  code: sort -u -- "$list" > "$list"
  fix: sort -u -o "$list" -- "$list"
proof:
  run: bash
  script: |
    assert() { "$@" || { echo "AssertionError: $*" >&2; exit 1; }; }
    echo old > list
    bash subscribe.sh list NEW
    assert grep -qx old list
