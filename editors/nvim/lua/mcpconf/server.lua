-- Finds and starts the server program.
local M = {}

local this_file = debug.getinfo(1, 'S').source:sub(2)
--- The repository that this plug-in is a folder of.
M.checkout = vim.fn.fnamemodify(this_file, ':p:h:h:h:h:h')

M.install_advice = ('Run `go build ./cmd/mcpconf` in %s, or put mcpconf on your PATH.'):format(M.checkout)

--- Prefers a program built in the checkout, which is of the same version as the plug-in.
---@return string? path
function M.find()
  for _, name in ipairs({ vim.fs.joinpath(M.checkout, 'mcpconf'), 'mcpconf' }) do
    if vim.fn.executable(name) == 1 then
      return vim.fn.exepath(name)
    end
  end
end

--- A function, because Neovim only logs a `cmd` list whose program is missing.
---@param dispatchers vim.lsp.rpc.Dispatchers
---@return vim.lsp.rpc.PublicClient
function M.start(dispatchers)
  local program = M.find() or error('The mcpconf program was not found. ' .. M.install_advice, 0)
  return vim.lsp.rpc.start({ program, 'lsp' }, dispatchers)
end

return M
