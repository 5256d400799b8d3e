tenon_module(sql USES base types values functions plan)
