tenon_module(ide USES base io values syntax project)
