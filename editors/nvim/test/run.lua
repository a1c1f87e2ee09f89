-- nvim --clean --headless -l test/run.lua PROJECT, with spec-lint on PATH. It changes PROJECT.
local project = assert(arg[1], "name the project folder")
local tasks = project .. "/.converge/playbooks/guide/tasks/"

vim.o.swapfile = false
vim.opt.runtimepath:prepend(vim.fn.fnamemodify(arg[0], ":p:h:h"))
vim.cmd("filetype on")
vim.cmd.runtime("plugin/spec_lint.lua") -- Start-up does this for a user.
vim.lsp.enable("spec_lint")

local function wait_until(what, condition)
  assert(vim.wait(60000, condition, 20), "timed out: " .. what)
  print("ok: " .. what .. "\n")
end

local function open(path)
  vim.cmd.edit(vim.fn.fnameescape(path))
  assert(vim.wait(60000, function()
    return #vim.lsp.get_clients({ bufnr = 0, name = "spec_lint" }) == 1
  end))
end

local function finding(path, rule)
  return vim.iter(vim.diagnostic.get(vim.fn.bufadd(path))):find(function(diagnostic)
    return diagnostic.source == "spec-lint" and diagnostic.code == rule
  end)
end

local function holds(path, text)
  local lines = vim.api.nvim_buf_get_lines(vim.fn.bufadd(path), 0, -1, false)
  return table.concat(lines, "\n"):find(text, 1, true) ~= nil
end

local function quick_fix(path, rule)
  open(path)
  wait_until(rule .. " appears", function()
    return finding(path, rule) ~= nil
  end)
  local found = finding(path, rule)
  vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
  vim.ui.select = function(items, _, choose)
    choose(items[1])
  end
  vim.lsp.buf.code_action()
  wait_until(rule .. " is mended by its quick fix", function()
    return finding(path, rule) == nil
  end)
end

local function health()
  vim.cmd("checkhealth spec_lint")
  local report = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
  vim.cmd("bwipeout")
  return report
end

quick_fix(tasks .. "survey/TASK.md", "task/orphan-output")
assert(holds(tasks .. "write/TASK.md", "  - work/trails.json\n  - work/hazards.md\n"))

local scout = project .. "/.claude/agents/scout.md"
quick_fix(scout, "agent/invalid-model")
assert(holds(scout, "model: sonnet\n"))

local ranger = project .. "/.claude/agents/ranger.md"
vim.fn.writefile({ "---", "name: ranger", "description: Patrols.", "model: hiaku", "---", "Go." }, ranger)
wait_until("a file written behind the editor's back is linted", function()
  return finding(ranger, "agent/invalid-model") ~= nil
end)

local function new_file(path, lines)
  path = project .. path
  vim.fn.mkdir(vim.fs.dirname(path), "p")
  vim.fn.writefile(lines, path)
  return path
end

quick_fix(new_file("/.cursor/rules/maps.mdc", { "---", "always_apply: true", "---" }), "agent/misspelled-key")
local mapper = { 'name = "mapper"', 'description = "Maps."', 'developer_instructions = "Map."', 'sandbox_mode = "readonly"' }
quick_fix(new_file("/.codex/agents/mapper.toml", mapper), "agent/invalid-value")

open(tasks .. "write/TASK.md")
vim.cmd("silent wall")
vim.fn.search("survey")
vim.lsp.buf.rename("scan")
wait_until("renaming a task moves its folder and edits its dependants", function()
  return vim.fn.filereadable(tasks .. "scan/TASK.md") == 1 and holds(tasks .. "write/TASK.md", "[scan]")
end)

local hook = { type = "command", command = 'python3 "$CLAUDE_PROJECT_DIR/tools/guard.py"' }
local guard = new_file("/tools/guard.py", { "import sys", 'print("Blocked")', "sys.exit(1)" })
new_file("/.claude/settings.json", { vim.json.encode({ hooks = { PreToolUse = { { matcher = "Bash", hooks = { hook } } } } }) })
quick_fix(guard, "hook/cannot-block")

local report = health()
assert(report:find("OK spec%-lint %d") and report:find("running for " .. project, 1, true), report)
vim.lsp.config("spec_lint", { cmd = { project .. "/missing", "server" } })
report = health()
assert(report:find("ERROR .*was not found"), report)
print("ok: :checkhealth tells a working server from a missing one\n")

for _, script in ipairs({ "filetypes.lua", "start.lua" }) do
  dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), script))
end
