tenon_module(cli RARELY_HOT BATCHED USES base types io values syntax project formats plan check engine sync sql connect run ide lsp server PACKAGES libutf8proc cpp-httplib)
set_source_files_properties(dispatch.cpp PROPERTIES COMPILE_DEFINITIONS TENON_VERSION="${PROJECT_VERSION}")

add_executable(tenon main.cpp)
target_link_libraries(tenon PRIVATE tenon_cli)
