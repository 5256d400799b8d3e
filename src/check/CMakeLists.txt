tenon_module(check RARELY_HOT BATCHED USES base syntax types values project formats functions plan)
