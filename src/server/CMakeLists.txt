tenon_module(server RARELY_HOT BATCHED USES base types io values syntax project formats plan check engine sync connect run ide
    PACKAGES cpp-httplib libcrypto)

include(${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
tenon_embed(tenon_server page_files ${PROJECT_SOURCE_DIR}/web/dist)
tenon_embed(tenon_server sample_files ${PROJECT_SOURCE_DIR}/sample)
