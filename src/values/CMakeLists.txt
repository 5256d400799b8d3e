tenon_module(values USES base types)
