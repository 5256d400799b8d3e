tenon_module(lsp RARELY_HOT BATCHED USES base syntax values project check run ide)
