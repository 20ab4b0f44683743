-- :Mcpconf doctor
local M = {}

---@class mcpconf.Cause
---@field row mcpconf.Row The first that has it.
---@field servers string[]
---@field hosts string[]

local levels = { 'fails', 'warning', 'pending', 'off' }
local types = { fails = 'E', warning = 'W', pending = 'I', off = 'I' }

---@param list string[]
---@param name? string
local function add_once(list, name)
  if name and not vim.list_contains(list, name) then
    table.insert(list, name)
  end
end

---@param rows mcpconf.Row[]
---@return mcpconf.Cause[] causes Each once, with all that it hits.
local function causes_of(rows)
  local causes, by_message = {}, {}
  ---@param row mcpconf.Row
  ---@param server? string
  local function note(row, server)
    if not by_message[row.message] then
      by_message[row.message] = { row = row, servers = {}, hosts = {} }
      table.insert(causes, by_message[row.message])
    end
    add_once(by_message[row.message].servers, server)
    add_once(by_message[row.message].hosts, row.name)
  end
  for _, row in ipairs(rows) do
    for _, part in ipairs(row.kind == 'server' and row.children or { row }) do
      if part.level ~= 'ok' then
        note(part, part ~= row and row.name or nil)
      end
    end
  end
  return causes
end

---@param cause mcpconf.Cause
---@return vim.quickfix.entry
local function item_of(cause)
  local row = cause.row
  local text = row.message
  if #cause.servers > 0 then
    text = ('%s in %s: %s'):format(table.concat(cause.servers, ', '), table.concat(cause.hosts, ', '), text)
  end
  return { filename = row.uri and vim.uri_to_fname(row.uri), lnum = row.uri and row.range.start.line + 1, type = types[row.level], text = text }
end

--- Lists the causes in the quickfix window, the worst first, and then one line for all that is well.
---@param rows mcpconf.Row[]
function M.show(rows)
  local causes, items, well = causes_of(rows), {}, {}
  for _, level in ipairs(levels) do
    for _, cause in ipairs(causes) do
      if cause.row.level == level then
        table.insert(items, item_of(cause))
      end
    end
  end
  for _, row in ipairs(rows) do
    add_once(well, row.level == 'ok' and row.name or nil)
  end
  local summary = #well > 0 and ('Nothing is wrong with %s.'):format(table.concat(well, ', ')) or nil
  if #items == 0 then
    if vim.fn.getqflist({ title = true }).title == 'mcpconf doctor' then
      vim.fn.setqflist({}, 'r')
      vim.cmd.cclose()
    end
    return vim.notify(summary or require('mcpconf.project').no_servers)
  end
  table.insert(items, summary and { text = summary })
  vim.fn.setqflist({}, ' ', { title = 'mcpconf doctor', items = items })
  vim.cmd('botright copen')
  vim.wo[0][0].wrap = true
  vim.wo[0][0].linebreak = true
end

return M
