tenon_module(engine USES base types values functions plan PACKAGES libxxhash)
