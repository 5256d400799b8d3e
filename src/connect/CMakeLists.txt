tenon_module(connect USES base types io values formats plan)
