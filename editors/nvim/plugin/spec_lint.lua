-- Neovim has no file type for Cursor's rules, and a server starts only for a file that has one.
if not vim.filetype.match({ filename = "rule.mdc" }) then
  vim.filetype.add({ extension = { mdc = "markdown" } })
end
