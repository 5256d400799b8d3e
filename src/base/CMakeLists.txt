tenon_module(base)
