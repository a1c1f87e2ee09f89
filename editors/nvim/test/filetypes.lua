-- The server starts for each file in which a case of the corpus expects a finding.
local cases = vim.fs.joinpath(vim.fn.fnamemodify(arg[0], ":p:h:h:h:h"), "corpus/cases")
local filetypes, checked = vim.lsp.config.spec_lint.filetypes, 0

for name, kind in vim.fs.dir(cases, { depth = 9 }) do
  for line in kind == "file" and io.lines(vim.fs.joinpath(cases, name)) or function() end do
    local rule, path = line:match("^expect (%S+) ([^%s:]+%.%w+)")
    -- The plugin follows this rule into a script of any type, as run.lua shows.
    if rule and rule ~= "hook/cannot-block" then
      local filetype = vim.filetype.match({ filename = "/project/" .. path, contents = { "" } })
      assert(vim.list_contains(filetypes, filetype), ("%s: %s is %s"):format(name, path, filetype))
      checked = checked + 1
    end
  end
end

assert(checked > 100, "the corpus was not found")
print("ok: the file types cover every file that has rules\n")
