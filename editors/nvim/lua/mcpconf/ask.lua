-- Puts the server's questions to the user. Neovim runs each handler in a coroutine, which waits here for the answer.
local M = {}

---@class mcpconf.List
---@field prompt string
---@field choices string[]
---@field picked? integer[] The usual choices, counted from 0.
---@field takesText? boolean

--- Starts a dialogue, and returns what it ends with.
---@param start fun(finish: fun(answer: any))
---@return any answer
function M.wait(start)
  local waiting = coroutine.running()
  start(vim.schedule_wrap(function(answer)
    coroutine.resume(waiting, answer)
  end))
  return coroutine.yield()
end

---@param prompt string
---@param titles string[]
---@return integer? index
local function select(prompt, titles)
  return M.wait(function(finish)
    vim.ui.select(titles, { prompt = prompt, format_item = tostring }, function(_, index)
      finish(index)
    end)
  end)
end

--- Where text will do, it is asked for first, as Neovim's own list cannot be typed into.
---@param list mcpconf.List
---@return integer|string|nil answer An index from 0, or the text.
function M.one(list)
  if list.takesText then
    local text = M.wait(function(finish)
      vim.ui.input({ prompt = 'Link, command line or name (Enter for a list): ' }, finish)
    end)
    if text ~= '' then
      return text
    end
  end
  local index = select(list.prompt, list.choices)
  return index and index - 1
end

--- Offers the usual choices together, then each alone. The others wait behind one row.
---@param list mcpconf.List
---@return integer[]? indexes From 0.
function M.many(list)
  local picked = list.picked or {}
  local usual, others = {}, {}
  for i, title in ipairs(list.choices) do
    table.insert(vim.list_contains(picked, i - 1) and usual or others, { title = title, indexes = { i - 1 } })
  end
  if #usual > 1 then
    local names = vim.iter(usual):map(function(row)
      return (row.title:gsub(' %b()$', '')) -- without the path
    end)
    table.insert(usual, 1, { title = names:join(' + '), indexes = picked })
  end
  local function choose(rows)
    local titles = vim.tbl_map(function(row)
      return row.title
    end, rows)
    return rows[select(list.prompt, titles)]
  end
  if #usual > 0 and #others > 0 then
    table.insert(usual, { title = 'Another host...' })
  end
  local row = choose(#usual > 0 and usual or others)
  if row and not row.indexes then
    row = choose(others)
  end
  return row and row.indexes
end

return M
