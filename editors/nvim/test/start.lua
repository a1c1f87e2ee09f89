-- Writes files from nothing, by typing into a second Neovim as a newcomer would.
local project = vim.fn.tempname()
vim.fn.mkdir(project .. "/docs/research", "p")
vim.fn.writefile({}, project .. "/spec-lint.toml")
vim.fn.writefile({ "# Walks", "", "The path vanishes in summer." }, project .. "/docs/research/walks.md")

local plugin = vim.fn.fnamemodify(arg[0], ":p:h:h")
local init = ("lua vim.opt.runtimepath:append(%q) vim.lsp.enable('spec_lint')"):format(plugin)
local editor = vim.fn.jobstart({ vim.v.progpath, "--clean", "-n", "--embed", "--headless", "--cmd", init }, { rpc = true, cwd = project })

local function ask(code, ...)
  return vim.rpcrequest(editor, "nvim_exec_lua", "return " .. code, { ... })
end

local function text()
  return ask("table.concat(vim.fn.getline(1, '$'), '\\n')")
end

local function await(code, ...)
  local args = { ... }
  local holds = vim.wait(60000, function()
    return ask(code, unpack(args)) == true
  end, 20)
  assert(holds, ("timed out: %s %s in\n%s"):format(code, vim.inspect(args), text()))
end

local function press(keys)
  vim.rpcrequest(editor, "nvim_input", keys)
  vim.wait(100)
end

local function open(path)
  press(("<Esc>:edit %s<CR>"):format(path))
  await("vim.fn.expand('%') == ... and #vim.lsp.get_clients({ bufnr = 0 }) == 1", path)
end

--- Completes what was typed, which only `word` fits.
local function complete(word)
  press("<C-x><C-o>")
  await("vim.fn.getline('.'):find(..., 1, true) ~= nil", word)
end

--- Does as the hint says, and types one of `answers` over each placeholder.
local function start(path, noun, answers)
  open(path)
  await("vim.inspect(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true })):find(...) ~= nil", "New " .. noun)
  press("i")
  complete(noun)
  press("<C-y>")
  await("vim.fn.mode() == 's'")
  await("vim.iter(vim.diagnostic.get(0)):any(function(it) return it.code == 'syntax/unfilled-placeholder' end)")
  for _, answer in ipairs(answers) do
    await("vim.fn.mode() == 's'")
    press(answer)
    press("<Tab>")
  end
end

local function save()
  press("<Esc>:write ++p<CR>")
  await("not vim.bo.modified")
end

local function assert_clean(folder, what)
  local check = { "spec-lint", "check", "--show", "info", "--fail-on", "info", folder }
  local result = vim.system(check, { cwd = project }):wait()
  assert(result.code == 0, result.stdout .. result.stderr)
  print(("ok: %s is written from an empty file\n"):format(what))
end

start(".claude/agents/scout.md", "agent", { "Surveys a trail. Use for a new one.", "Walk it." })
press("<Esc>/^tools<CR>operm")
complete("permissionMode: ")
press("pl")
complete("plan")
save()
assert(text():find("^%-%-%-\nname: scout\ndescription: Surveys[^\n]*\ntools: [^\n]*\npermissionMode: plan\n%-%-%-\nWalk it.$"), text())
assert_clean(".claude", "an agent")

local home = ".converge/playbooks/guide/"
start(home .. "playbook.yml", "playbook", { "A guide to the trails", "guide.md" })
save()
start(home .. "tasks/survey/TASK.md", "task", { "Survey the trails", "trails.json", "List each trail." })
save()
start(home .. "tasks/write/TASK.md", "task", { "Write the guide", "guide.md", "Write a page for each trail." })
press("<Esc>/^title<CR>oinpu")
complete("inputs: ")
press("tr")
complete("trails.json")
save()
assert(text():find("inputs: trails.json\noutputs:\n  %- guide.md\n.*test %-s guide.md\n"), text())
assert_clean(".converge", "a playbook")

local fields = { "Day Hiker", "Finish before dark.", "Picks a route.", "Prints it.", "Walks on Sundays.", "Reads a map.", "Moved to the city." }
start("docs/personas/day-hiker.md", "persona", vim.list_extend(fields, { "Overgrown paths", "Paths vanish." }))
press("do")
complete("docs/research/walks.md")
save()
assert_clean("docs", "a persona")

local hiker = project .. "/docs/personas/day-hiker.md"
local crlf = project .. "/docs/personas/runner.md"
vim.fn.writefile(vim.tbl_map(function(line)
  return line .. "\r"
end, vim.fn.readfile(hiker)), crlf)
open("docs/personas/runner.md")
press("Go<CR>pa")
complete("pain")
press("<C-y>")
save()
local stored = table.concat(vim.fn.readfile(crlf, "b"), "\n")
assert(stored:find("P2[^\n]*\r\n\r\n") and not stored:find("\r\r") and not stored:find("[^\r]\n"), vim.inspect(stored))
print("ok: a snippet keeps a file's CRLF\n")

vim.fn.jobstop(editor)
