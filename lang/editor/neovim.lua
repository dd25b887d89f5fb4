-- Rel in Neovim 0.7 or later. Paste this into init.lua.
local client
vim.api.nvim_create_autocmd({ "BufRead", "BufNewFile" }, {
  pattern = "*.rel",
  callback = function()
    vim.bo.filetype, vim.bo.commentstring = "rel", "// %s"
    local start = vim.lsp.start or vim.lsp.start_client
    client = client or start({ name = "relc", cmd = { "relc", "lsp" }, root_dir = vim.fn.getcwd() })
    vim.lsp.buf_attach_client(0, client)
  end,
})
