# mistake CODE UNDERLINED REGEX SCRIPT: after prelude.txt, the script has exactly one error. It has that code, is about
# that text, and its message or hint matches.
mistake() {
  { cat prelude.txt; echo "$4"; } >main.tenon
  fails 2 tenon "${COMMAND:-check}" main.tenon
  if [ "$(grep -o 'error\[[A-Z0-9]*' stderr.txt)" != "error[$1" ] || [ "$(underlined)" != "$2" ]; then
    echo "not one $1 at '$2' for: $4" >&2
    cat stderr.txt >&2
    return 1
  fi
  grep -vE '^ *[0-9]* \|' stderr.txt >words.txt
  mv words.txt stderr.txt
  says "$3"
}

underlined() { awk '/^ +\| +\^+$/ { print substr(before, index($0, "^"), length($NF)) } { before = $0 }' stderr.txt; }
