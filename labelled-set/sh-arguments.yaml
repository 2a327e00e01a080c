before:
  quietly.sh: |
    #!/usr/bin/env bash
    # Usage: quietly.sh COMMAND... Shows the command's output only if it fails, and exits as it did.
    output=$($* 2>&1)
    status=$?
    if [ "$status" -ne 0 ]; then
      echo $output >&2
    fi
    exit "$status"
after:
  quietly.sh: |
    #!/usr/bin/env bash
    # Usage: quietly.sh COMMAND... Shows the command's output only if it fails, and exits as it did.
    output=$("$@" 2>&1)
    status=$?
    if [ "$status" -ne 0 ]; then
      printf '%s\n' "$output" >&2
    fi
    exit "$status"
proof:
  run: bash
  script: |
    assert() { "$@" || { echo "AssertionError: $*" >&2; exit 1; }; }
    assert bash quietly.sh test 'a b' = 'a b'
    said=$(bash quietly.sh bash -c 'echo "x  *"; exit 3' 2>&1)
    assert test "$? $said" = '3 x  *'
