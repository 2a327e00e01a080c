before:
  sorted.sh: |
    #!/usr/bin/env bash
    # Exits 0 if the lines on stdin are in order.
    set -eu
    scratch=/tmp/sorted.$$
    cat > "$scratch"
    LC_ALL=C sort -c "$scratch"
    rm "$scratch"
after:
  sorted.sh: |
    #!/usr/bin/env bash
    # Exits 0 if the lines on stdin are in order.
    set -eu
    scratch=$(mktemp)
    trap 'rm -f -- "$scratch"' EXIT
    cat > "$scratch"
    LC_ALL=C sort -c "$scratch"
proof:
  run: bash
  script: |
    assert() { "$@" || { echo "AssertionError: $*" >&2; exit 1; }; }
    mkdir tmp && export TMPDIR=$PWD/tmp
    assert bash sorted.sh <<< $'a\nb'
    bash sorted.sh <<< $'b\na'
    assert test "$? $(ls tmp)" = '1 '
