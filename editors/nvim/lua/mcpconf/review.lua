-- Shows what generating would write, and asks whether to write it.
local M = {}

---@class mcpconf.Preview
---@field prompt string
---@field notes string[] What does not arrive, and what is left to do.
---@field files { label: string, before: string, after: string }[]

local diff = vim.text.diff or vim.diff ---@diagnostic disable-line: deprecated

---@param preview mcpconf.Preview
---@return string[]
local function lines_of(preview)
  local parts = { preview.prompt .. '\n' }
  if #preview.notes > 0 then
    table.insert(parts, table.concat(preview.notes, '\n') .. '\n')
  end
  for _, file in ipairs(preview.files) do
    local before = file.before == '' and '/dev/null' or file.label
    table.insert(parts, ('--- %s\n+++ %s\n%s'):format(before, file.label, diff(file.before, file.after, { ctxlen = 3 })))
  end
  return vim.split(table.concat(parts, '\n'), '\r?\n', { trimempty = true })
end

--- Opens a tab page. Closing it in any way but with Enter is a no.
---@param preview mcpconf.Preview
---@param finish fun(accepted: boolean)
function M.show(preview, finish)
  local origin = vim.api.nvim_get_current_win()
  local bufnr = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(bufnr, ('mcpconf://%d/preview'):format(bufnr))
  vim.api.nvim_buf_set_lines(bufnr, 0, -1, false, lines_of(preview))
  vim.bo[bufnr].modifiable = false
  vim.bo[bufnr].bufhidden = 'wipe'
  vim.cmd.stopinsert()
  vim.cmd('tab sbuffer ' .. bufnr)
  vim.bo[bufnr].filetype = 'diff'
  vim.wo[0][0].wrap = true
  vim.wo[0][0].linebreak = true
  vim.wo[0][0].breakindent = true
  vim.wo[0][0].winbar = '<Enter> writes, q cancels'

  local accepted = false
  vim.api.nvim_create_autocmd('BufWipeout', {
    buffer = bufnr,
    callback = function()
      finish(accepted)
    end,
  })
  for key, answer in pairs({ ['<CR>'] = true, q = false }) do
    vim.keymap.set('n', key, function()
      accepted = answer
      vim.api.nvim_buf_delete(bufnr, {})
      pcall(vim.api.nvim_set_current_win, origin) -- it may have been closed
    end, { buffer = bufnr, nowait = true, desc = answer and 'Write these changes' or 'Cancel' })
  end
end

return M
