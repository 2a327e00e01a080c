before:
  number.sh: |
    #!/usr/bin/env bash
    # Prints stdin with a number before each line.
    n=0
    while IFS= read -r line; do
      n=$((n + 1))
      printf '%d %s\n' "$n" "$line"
    done
after:
  number.sh: |
    #!/usr/bin/env bash
    # Prints stdin with a number before each line.
    n=0
    # At a last line with no line break, read fails and still sets the variable.
    while IFS= read -r line || [[ -n $line ]]; do
      n=$((n + 1))
      printf '%d %s\n' "$n" "$line"
    done
proof:
  run: bash
  script: |
    assert() { "$@" || { echo "AssertionError: $*" >&2; exit 1; }; }
    assert test "$(printf 'a\n\nb' | bash number.sh)" = $'1 a\n2 \n3 b'
    assert test "$(printf 'a\n' | bash number.sh)" = '1 a'
