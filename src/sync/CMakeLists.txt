tenon_module(sync USES base types io values functions plan engine PACKAGES libxxhash)
