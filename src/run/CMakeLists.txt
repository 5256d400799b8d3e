tenon_module(run RARELY_HOT BATCHED USES base types io values project formats plan check engine sync sql connect)
