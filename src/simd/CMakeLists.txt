tenon_module(simd USES base PACKAGES libhwy simdjson)
