-- The :Mcpconf command.
local M = {}

---@class mcpconf.Destination
---@field host string
---@field main boolean

---@param bufnr integer
---@return vim.lsp.Client?
local function client_of(bufnr)
  return vim.lsp.get_clients({ name = 'mcpconf', bufnr = bufnr })[1]
end

---@param bufnr integer
---@return mcpconf.Destination[]
local function destinations(bufnr)
  local client = client_of(bufnr)
  local response = client and client:request_sync('mcpconf/destinations', { uri = vim.uri_from_bufnr(bufnr) }, 5000, bufnr)
  return response and response.result or {}
end

---@param bufnr integer
---@param hosts string[] The main hosts, if empty.
local function generate(bufnr, hosts)
  local client = client_of(bufnr)
  if not client then
    vim.notify('mcpconf is not running for this buffer; see :checkhealth mcpconf', vim.log.levels.ERROR)
    return
  end
  if #hosts == 0 then
    for _, destination in ipairs(destinations(bufnr)) do
      if destination.main then
        table.insert(hosts, destination.host)
      end
    end
  end
  local arguments = { { uri = vim.uri_from_bufnr(bufnr), hosts = hosts } }
  client:exec_cmd({ title = 'Generate', command = 'mcpconf.generate', arguments = arguments }, { bufnr = bufnr })
end

---@param bufnr integer
---@param lead string The word at the cursor.
---@param before string The command line up to the cursor.
---@return string[]
local function complete(bufnr, lead, before)
  local words = { 'generate' }
  if before:match('%sgenerate%s') then
    words = vim.tbl_map(function(destination)
      return destination.host
    end, destinations(bufnr))
  end
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, words)
end

---@param bufnr integer
function M.create(bufnr)
  vim.api.nvim_buf_create_user_command(bufnr, 'Mcpconf', function(command)
    if command.fargs[1] == 'generate' then
      generate(bufnr, vim.list_slice(command.fargs, 2))
    else
      vim.notify('Usage: :Mcpconf generate [host ...]', vim.log.levels.ERROR)
    end
  end, {
    nargs = '*',
    desc = "Generate other hosts' MCP configs from this buffer",
    complete = function(lead, line, cursor)
      return complete(bufnr, lead, line:sub(1, cursor))
    end,
  })
end

return M
