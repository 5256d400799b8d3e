tenon_module(formats USES base types simd io values PACKAGES libutf8proc expat libxml-2.0 libzip)
