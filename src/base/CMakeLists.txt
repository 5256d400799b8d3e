tenon_module(base PACKAGES libutf8proc)
