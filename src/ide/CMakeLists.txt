tenon_module(ide USES base types io values syntax project formats functions check)
