tenon_module(ide RARELY_HOT USES base types io values syntax project formats functions plan check engine sql connect run PACKAGES expat)
