tenon_module(syntax USES base PACKAGES libutf8proc)
