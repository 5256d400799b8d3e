tenon_module(project USES base syntax)
