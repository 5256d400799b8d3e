tenon_module(engine USES base types values functions plan PACKAGES libxxhash absl_flat_hash_map)
