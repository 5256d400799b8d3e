vim.bo.commentstring = "// %s"
vim.bo.comments = ":///,://"
vim.bo.expandtab = true
vim.bo.shiftwidth = 2
vim.bo.omnifunc = "v:lua.vim.lsp.omnifunc"

-- One server serves every script, and looks for references below the folder that Neovim was started in.
if vim.fn.executable("tenon") == 1 then
  local id = vim.g.tenon_client
  if not (id and vim.lsp.get_client_by_id(id)) then
    id = vim.lsp.start_client({ name = "tenon", cmd = { "tenon", "lsp" }, root_dir = vim.fn.getcwd() })
    vim.g.tenon_client = id
  end
  vim.lsp.buf_attach_client(0, id)
end
