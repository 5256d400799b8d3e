tenon_module(sql RARELY_HOT USES base types values functions plan)
