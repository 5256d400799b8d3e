tenon_module(lsp RARELY_HOT USES base syntax values project check run ide)
