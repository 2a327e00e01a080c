before:
  backup.sh: |
    #!/usr/bin/env bash
    # Usage: backup.sh SOURCE TARGET. Copies the documents that people have uploaded, under their own names.
    source=$1
    target=$2
    mkdir -p "$target" || exit
    cp -R "$source"/. "$target"
after:
  backup.sh: |
    #!/usr/bin/env bash
    # Usage: backup.sh SOURCE TARGET. Copies the documents that people have uploaded, under their own names.
    source=$1
    target=$2
    mkdir -p "$target" || exit
    status=0
    for file in "$source"/*; do
      [ -f "$file" ] || continue
      case $file in *.tmp) continue ;; esac
      cp -p -- $file "$target"/ || status=1
    done
    exit "$status"
defect:
  file: backup.sh
  why: Unquoted, a name with a space is split in two, and the file is not backed up.
  code: cp -p -- $file "$target"/ || status=1
  fix: cp -p -- "$file" "$target"/ || status=1
proof:
  run: bash
  script: |
    assert() { "$@" || { echo "AssertionError: $*" >&2; exit 1; }; }
    mkdir in && echo text > 'in/tax return.txt'
    bash backup.sh in out
    assert test -f 'out/tax return.txt'
