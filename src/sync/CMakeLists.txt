tenon_module(sync BATCHED USES base types io values functions plan engine PACKAGES libxxhash)
