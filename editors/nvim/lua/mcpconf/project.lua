-- Talks to the server about the project that the user is working in.
local files = require('mcpconf.files')

local M = {}

---@class mcpconf.Row
---@field kind 'project'|'server'|'host'|'problem'
---@field name string
---@field level 'fails'|'warning'|'pending'|'off'|'ok'
---@field summary string
---@field message string
---@field uri? string
---@field range? lsp.Range
---@field actions? lsp.Command[]
---@field children? mcpconf.Row[]

local patience = 10000

M.no_servers = 'No host has an MCP server here. :Mcpconf add adds one.'

--- The file in this window or, from a quickfix list or a report, in the one before or any other.
---@return integer? bufnr
local function current_file()
  local shown = vim.list_extend({ vim.fn.winbufnr(0), vim.fn.winbufnr(vim.fn.winnr('#')) }, vim.fn.tabpagebuflist())
  return vim.iter(shown):find(function(bufnr)
    return vim.bo[bufnr].buftype == '' and vim.api.nvim_buf_get_name(bufnr) ~= '' and not vim.b[bufnr].mcpconf_report
  end)
end

--- The current config and its client. For any other file its folder, and with none the working folder.
---@return vim.lsp.Client client
---@return string uri
local function subject()
  local bufnr = current_file()
  local client = bufnr and vim.lsp.get_clients({ name = 'mcpconf', bufnr = bufnr })[1]
  if bufnr and client then
    return client, vim.uri_from_bufnr(bufnr)
  end
  local folder = bufnr and vim.fs.dirname(vim.api.nvim_buf_get_name(bufnr)) or vim.fn.getcwd()
  local config = vim.tbl_extend('force', vim.lsp.config.mcpconf, { root_dir = files.root(folder) })
  local started = vim.lsp.get_client_by_id(vim.lsp.start(config, { attach = false }) or 0)
  if not started or not vim.wait(patience, function()
    return started.initialized == true
  end) then
    error('the server did not start; see :checkhealth mcpconf', 0)
  end
  return started, vim.uri_from_fname(folder)
end

---@param method string
---@param about? string A URI, in place of the current file's.
---@return any result
function M.request(method, about)
  local client, uri = subject()
  local response, failure = client:request_sync(method, { uri = about or uri }, patience, 0)
  if not response or response.err then
    error(response and response.err.message or failure, 0)
  end
  return response.result
end

---@param name string
---@param arguments table
function M.execute(name, arguments)
  local client, uri = subject()
  arguments.uri = arguments.uri or uri
  client:exec_cmd({ title = name, command = 'mcpconf.' .. name, arguments = { arguments } })
end

--- The project's folder, unless the current file is a config and so tells that itself.
---@return string? uri
function M.folder()
  return not M.request('mcpconf/file') and vim.tbl_get(M.request('mcpconf/overview'), 1, 'uri') or nil
end

--- The project's servers, and its other problems.
---@return mcpconf.Row[]
function M.rows()
  local project = M.request('mcpconf/overview')[1]
  return project and project.children or {}
end

---@return mcpconf.Row[]
function M.servers()
  return vim.tbl_filter(function(row)
    return row.kind == 'server'
  end, M.rows())
end

--- The current file if it has a server, or else the config that does.
---@param server mcpconf.Row
---@return string? uri
function M.config_of(server)
  local _, current = subject()
  local is_here = vim.iter(server.children or {}):any(function(host)
    return vim.uri_to_fname(host.uri) == vim.uri_to_fname(current)
  end)
  return is_here and current or server.uri
end

return M
