tenon_module(types USES base)
