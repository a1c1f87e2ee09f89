-- Tells the author of an empty file how to get its skeleton.
local M = {}

local namespace = vim.api.nvim_create_namespace("spec_lint.start")

local function is_empty(buffer)
  return vim.api.nvim_buf_is_loaded(buffer)
    and vim.deep_equal(vim.api.nvim_buf_get_lines(buffer, 0, 2, false), { "" })
end

local function show(buffer, noun)
  local hint = ("New %s: i CTRL-X CTRL-O CTRL-Y writes its skeleton, and Tab goes to the next blank"):format(noun)
  vim.api.nvim_buf_set_extmark(buffer, namespace, 0, 0, { id = 1, virt_text = { { hint, "Comment" } } })
  vim.api.nvim_create_autocmd({ "TextChanged", "TextChangedI" }, {
    buffer = buffer,
    callback = function()
      if not is_empty(buffer) then
        vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
        return true
      end
    end,
  })
end

function M.attach(client, buffer)
  if not is_empty(buffer) then
    return
  end
  local params = {
    textDocument = vim.lsp.util.make_text_document_params(buffer),
    position = { line = 0, character = 0 },
    -- As if typed, so that the answer is the skeleton alone.
    context = { triggerKind = 2, triggerCharacter = " " },
  }
  client:request("textDocument/completion", params, function(_, items)
    if items and items[1] and is_empty(buffer) then
      -- Without this, Neovim 0.11 does not expand a snippet. It opens no list by itself.
      vim.lsp.completion.enable(true, client.id, buffer)
      show(buffer, items[1].label)
    end
  end, buffer)
end

return M
