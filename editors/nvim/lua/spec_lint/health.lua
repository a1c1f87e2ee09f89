local health = vim.health

local function check_program(program)
  if vim.fn.executable(program) == 0 then
    return health.error(("`%s` was not found"):format(program), {
      "Put spec-lint on PATH, or say where it is:",
      'vim.lsp.config("spec_lint", { cmd = { "/path/to/spec-lint", "server" } })',
    })
  end
  local path = vim.fn.exepath(program)
  local run = vim.system({ path, "--version" }, { text = true }):wait()
  if run.code == 0 then
    health.ok(("%s (%s)"):format(vim.trim(run.stdout), path))
  else
    health.error(("`%s --version` failed: %s"):format(path, vim.trim(run.stderr)))
  end
end

local function check_clients()
  local clients = vim.lsp.get_clients({ name = "spec_lint" })
  for _, client in ipairs(clients) do
    health.ok("running for " .. (client.root_dir or "files outside any project"))
  end
  if #clients > 0 then
    return
  end
  -- Neovim 0.11.0 and 0.11.1 cannot tell.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled("spec_lint") then
    health.warn("not enabled", 'Add vim.lsp.enable("spec_lint") to your configuration.')
  else
    health.info("not running: it starts with the first Markdown, YAML, JSON or TOML file")
  end
end

return {
  check = function()
    health.start("spec-lint")
    if vim.fn.has("nvim-0.11") == 0 then
      return health.error("Neovim 0.11 or later is needed")
    end
    local command = vim.lsp.config.spec_lint.cmd
    if type(command) == "table" then
      check_program(command[1])
    end
    check_clients()
  end,
}
