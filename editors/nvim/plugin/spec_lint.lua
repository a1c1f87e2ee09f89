-- A server starts only for a file that has a type, and Neovim has none for these.
local filetypes = { mdc = "markdown", MDC = "markdown", MD = "markdown", Md = "markdown", JSON = "json", TOML = "toml" }
for extension, filetype in pairs(filetypes) do
  if not vim.filetype.match({ filename = "rule." .. extension }) then
    vim.filetype.add({ extension = { [extension] = filetype } })
  end
end

-- A hook's script may be of any type, so it is served once the server has a finding in it.
vim.api.nvim_create_autocmd({ "BufEnter", "DiagnosticChanged" }, {
  group = vim.api.nvim_create_augroup("spec_lint", {}),
  callback = function(event)
    if not package.loaded["vim.lsp"] or not vim.api.nvim_buf_is_loaded(event.buf) then
      return
    end
    for _, client in ipairs(vim.lsp.get_clients({ name = "spec_lint" })) do
      local own = { namespace = vim.lsp.diagnostic.get_namespace(client.id) }
      if not client.attached_buffers[event.buf] and #vim.diagnostic.get(event.buf, own) > 0 then
        vim.lsp.buf_attach_client(event.buf, client.id)
      end
    end
  end,
})
