tenon_module(ide USES base types io values syntax project formats functions plan check engine sql connect run PACKAGES expat)
file(GLOB rarely_hot adaptor/*.cpp canvas/*.cpp)
set_source_files_properties(${rarely_hot} PROPERTIES COMPILE_OPTIONS "${light_optimisation}")
