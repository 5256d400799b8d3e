# tenon_embed(TARGET FUNCTION FOLDER)
# Defines FUNCTION of server/embedded.h, which gives the files below the folder. A missing folder has none.
function(tenon_embed target function folder)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  list(FILTER names EXCLUDE REGEX "(^|/)(out|\\.tenon)/")
  set(index 0)
  foreach(name IN LISTS names)
    math(EXPR index "${index} + 1")
    set(bytes ${function}_${index})
    # The closing zero lets a file be empty.
    string(APPEND data "constexpr unsigned char ${bytes}[] = {\n#embed \"${folder}/${name}\" suffix(,)\n0};\n")
    string(APPEND entries "{\"${name}\", {reinterpret_cast<const char*>(${bytes}), sizeof ${bytes} - 1}},\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT "#include \"server/embedded.h\"
@data@
tenon::server::EmbeddedFiles tenon::server::@function@() { return {@entries@}; }
")
  target_sources(${target} PRIVATE ${source})
endfunction()
