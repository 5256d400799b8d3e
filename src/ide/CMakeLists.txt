tenon_module(ide USES base types io values syntax project formats functions plan check engine connect run)
file(GLOB canvas canvas/*.cpp)
set_source_files_properties(${canvas} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
