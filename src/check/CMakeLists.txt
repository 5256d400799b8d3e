tenon_module(check USES base syntax types values project formats functions plan)
# Scripts are small, so the time to build counts for more than the last of the speed.
target_compile_options(tenon_check PRIVATE ${light_optimisation})
