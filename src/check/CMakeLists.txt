tenon_module(check RARELY_HOT USES base syntax types values project formats functions plan)
