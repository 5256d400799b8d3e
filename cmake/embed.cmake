# tenon_embed(TARGET FUNCTION FOLDER)
# Defines FUNCTION of server/embedded.h, which gives the files below the folder. A missing folder has none.
function(tenon_embed target function folder)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  list(FILTER names EXCLUDE REGEX "(^|/)(out|\\.tenon)/")
  set(index 0)
  foreach(name IN LISTS names)
    math(EXPR index "${index} + 1")
    set(symbol tenon_${function}_${index})
    string(APPEND data "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${folder}/${name}\"\n${symbol}_end:\n"
                       ".popsection)\");\n"
                       "extern \"C\" [[gnu::visibility(\"hidden\")]] const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND entries "{\"${name}\", {${symbol}, ${symbol}_end}},\n")
    list(APPEND paths ${folder}/${name})
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT "#include \"server/embedded.h\"
@data@
tenon::server::EmbeddedFiles tenon::server::@function@() { return {@entries@}; }
")
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS "${paths}")
endfunction()
