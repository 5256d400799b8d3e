tenon_module(plan USES base types values functions)
