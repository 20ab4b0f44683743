-- A notice is a message whose buttons only open documents. Neovim would stop to ask about each one.
local M = {}

---@class mcpconf.Button
---@field title string
---@field uri string

---@type mcpconf.Button[]
local buttons = {}

local levels = { vim.log.levels.ERROR, vim.log.levels.WARN }

--- Shows the message if it is a notice, and keeps its buttons.
---@param params lsp.ShowMessageRequestParams
---@return boolean shown
function M.show(params)
  local actions = params.actions or {} --[=[@as mcpconf.Button[]]=]
  if not actions[1] or not actions[1].uri then
    return false
  end
  buttons = actions
  vim.notify(params.message .. ' (see :Mcpconf open)', levels[params.type])
  return true
end

---@param button? mcpconf.Button
local function press(button)
  if button then
    vim.cmd.split({ vim.uri_to_fname(button.uri), magic = { file = false, bar = false } })
    vim.b.mcpconf_report = not require('mcpconf.files').is_config(0)
  end
end

--- Opens a document of the last notice.
function M.open()
  if #buttons > 1 then
    vim.ui.select(buttons, {
      format_item = function(button)
        return button.title
      end,
    }, press)
  else
    press(buttons[1] or error('no message has offered a document yet', 0))
  end
end

return M
