tenon_module(functions USES base types simd io values PACKAGES icu-i18n icu-uc libcrypto lua5.4-c++)
