tenon_module(io USES base PACKAGES libisal libzstd)
