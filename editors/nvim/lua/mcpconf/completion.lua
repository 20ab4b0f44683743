-- Neovim's own completion never replaces text after the cursor, which would leave a closing quote or brace twice.
local M = {}

local namespace = vim.api.nvim_create_namespace('mcpconf.completion')

---@param client vim.lsp.Client
---@param bufnr integer
function M.enable(client, bufnr)
  -- Without this, CTRL-X CTRL-O inserts an item's label and leaves out its value and commas. It opens no menu by itself.
  vim.lsp.completion.enable(true, client.id, bufnr)

  local group = vim.api.nvim_create_augroup('mcpconf.completion', { clear = false })
  vim.api.nvim_clear_autocmds({ group = group, buffer = bufnr })

  -- Where completion was asked for, in UTF-16 units. A mark follows the text that came after it.
  local asked_at = 0
  vim.api.nvim_create_autocmd('LspRequest', {
    group = group,
    buffer = bufnr,
    callback = function(event)
      local request = event.data.request
      if event.data.client_id == client.id and request.type == 'pending' and request.method == 'textDocument/completion' then
        local row, column = unpack(vim.api.nvim_win_get_cursor(0))
        asked_at = vim.str_utfindex(vim.api.nvim_get_current_line(), 'utf-16', column, false)
        vim.api.nvim_buf_set_extmark(bufnr, namespace, row - 1, column, { id = 1 })
      end
    end,
  })

  vim.api.nvim_create_autocmd('CompleteDone', {
    group = group,
    buffer = bufnr,
    callback = function()
      local chosen = vim.tbl_get(vim.v.completed_item, 'user_data', 'nvim', 'lsp')
      if not chosen or chosen.client_id ~= client.id then
        return
      end
      local item = chosen.completion_item
      local is_snippet = item.insertTextFormat == vim.lsp.protocol.InsertTextFormat.Snippet
      if is_snippet and vim.v.event.reason ~= 'accept' then
        return -- it was not expanded
      end
      local row, column = unpack(vim.api.nvim_buf_get_extmark_by_id(bufnr, namespace, 1, {}))
      local rest = vim.api.nvim_buf_get_text(bufnr, row, column, row, -1, {})[1]
      local length = vim.str_byteindex(rest, 'utf-16', math.max(item.textEdit.range['end'].character - asked_at, 0), false)
      vim.api.nvim_buf_set_text(bufnr, row, column, row, column + length, {})
    end,
  })
end

return M
