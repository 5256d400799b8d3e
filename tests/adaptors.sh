# The functions of the cases that import adaptor definitions.

# definition FILE: writes the whole definition around the adaptors in FILE, with `CB.` short for the classes' package.
definition() {
  echo '<a:AdaptorCompositionDefinition xmlns:a="urn:a" xmlns="urn:b"><InprocessGroupDefinition name="G">' | tr -d '\n'
  sed 's/"CB\./"jp.co.Hitachi.soft.sdp.adaptor.callback.dataedit./' "$1"
  echo '</InprocessGroupDefinition></a:AdaptorCompositionDefinition>'
}

# imported FILE: main.tenon becomes the script for those adaptors, which must check and be formatted.
imported() {
  definition "$1" >definition.xml
  tenon import adaptor definition.xml >main.tenon 2>stderr.txt || { cat stderr.txt >&2; return 1; }
  tenon check main.tenon
  tenon fmt --check main.tenon
}

# refused FILE EDIT REGEX...: after the sed script EDIT, the import fails with such a message and prints no script.
refused() {
  definition "$1" | sed "$2" >wrong.xml
  fails 2 tenon import adaptor wrong.xml
  says IMPORT0001 "${@:3}"
  equal "$(cat stdout.txt)" ""
}
