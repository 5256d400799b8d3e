tenon_module(server USES base types io values syntax project formats plan check engine sync connect run ide
    PACKAGES cpp-httplib libcrypto)
target_compile_options(tenon_server PRIVATE ${light_optimisation})

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
tenon_embed(tenon_server page_files ${PROJECT_SOURCE_DIR}/web/dist)
tenon_embed(tenon_server sample_files ${PROJECT_SOURCE_DIR}/sample)
