# The functions that cases use. Any command that fails ends the case.
set -Eeuo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR

# same FILE...: each file equals its namesake in want/.
same() { local file; for file; do diff -u "want/$file" "$file"; done; }

# equal GOT WANT
equal() { [ "$1" = "$2" ] || { printf 'got:  %s\nwant: %s\n' "$1" "$2" >&2; return 1; }; }

# lacks REGEX FILE...: the files exist, and none matches.
lacks() {
  ls "${@:2}" >/dev/null || return 1
  if grep -E -- "$1" "${@:2}" >&2; then echo "found '$1'" >&2; return 1; fi
}

# fails STATUS COMMAND...: the command exits with STATUS. What it prints is kept in stdout.txt and stderr.txt.
fails() {
  local want=$1 got=0
  shift
  "$@" >stdout.txt 2>stderr.txt || got=$?
  [ "$got" = "$want" ] || { echo "exit $got, not $want: $*" >&2; cat stderr.txt >&2; return 1; }
}

# says REGEX...: stderr.txt matches each, in any case.
says() {
  local word
  for word; do
    grep -qiE -- "$word" stderr.txt || { echo "no '$word' in:" >&2; cat stderr.txt >&2; return 1; }
  done
}

# field FILE EXPRESSION: print a Python expression over the JSON in FILE, which is `j`.
field() { python3 -S -c 'import json, sys; j = json.load(open(sys.argv[1])); print(eval(sys.argv[2]))' "$@"; }

# background COMMAND...: start it and set $PID. It is stopped when the case ends.
background() { "$@" & PID=$!; }

# eventually COMMAND...: it succeeds within 30 seconds.
eventually() {
  for _ in {1..1500}; do "$@" >/dev/null 2>&1 && return; sleep 0.02; done
  "$@"
}

# has_lines COUNT FILE: the file has at least so many lines.
has_lines() { [ "$(wc -l <"$2")" -ge "$1" ]; }
