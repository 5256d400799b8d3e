tenon_module(run USES base types io values project formats plan check engine sync sql connect)
set_source_files_properties(report.cpp PROPERTIES COMPILE_OPTIONS "${light_optimisation}" SKIP_PRECOMPILE_HEADERS ON)
