tenon_module(lsp USES base syntax values project check run ide)
target_compile_options(tenon_lsp PRIVATE ${light_optimisation})
