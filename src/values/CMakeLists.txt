tenon_module(values USES base simd types LIBRARIES absl_strings cctz pcre2-8 re2)
