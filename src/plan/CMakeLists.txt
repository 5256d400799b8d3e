tenon_module(plan BATCHED USES base types values functions)
