local function root_of(buffer, ...)
  local markers = { ... }
  local root = vim.fs.root(buffer, function(name)
    return vim.list_contains(markers, name)
  end)
  -- `~/.claude` or a repository of dotfiles must not make the whole home folder a workspace.
  return root ~= vim.fs.normalize("~") and root or nil
end

---@type vim.lsp.Config
return {
  cmd = { "spec-lint", "server" },
  filetypes = { "markdown", "mdc", "yaml", "json", "jsonc", "toml", "sh", "gitignore" },
  -- Without a root, the server finds the project of each open file by itself.
  root_dir = function(buffer, on_dir)
    on_dir(
      root_of(buffer, "spec-lint.toml", ".git")
        or root_of(buffer, ".claude", ".converge", ".codex", ".cursor", ".gemini", ".opencode")
    )
  end,
  on_attach = function(client, buffer)
    require("spec_lint.start").attach(client, buffer)
  end,
}
