-- The :Mcpconf command.
local M = {}

---@class mcpconf.Server
---@field name string
---@field group string The same for a server's copies in all hosts.
---@field state string
---@field reason string
---@field target string
---@field test string
---@field uri string
---@field range lsp.Range

local patience = 10000

--- The current config and its client. Anywhere else, the working folder and a client for it.
---@return vim.lsp.Client client
---@return string uri
local function subject()
  local client = vim.lsp.get_clients({ name = 'mcpconf', bufnr = 0 })[1]
  if client then
    return client, vim.uri_from_bufnr(0)
  end
  local folder = vim.fn.getcwd()
  local config = vim.tbl_extend('force', vim.lsp.config.mcpconf, { root_dir = require('mcpconf.files').root(folder) })
  local started = vim.lsp.get_client_by_id(vim.lsp.start(config, { attach = false }) or 0)
  if not started or not vim.wait(patience, function()
    return started.initialized == true
  end) then
    error('the server did not start; see :checkhealth mcpconf', 0)
  end
  return started, vim.uri_from_fname(folder)
end

---@param method string
---@return any result
local function request(method)
  local client, uri = subject()
  local response, failure = client:request_sync(method, { uri = uri }, patience, 0)
  if not response or response.err then
    error(response and response.err.message or failure, 0)
  end
  return response.result
end

---@param name string
---@param arguments table
local function execute(name, arguments)
  local client, uri = subject()
  arguments.uri = uri
  client:exec_cmd({ title = name, command = 'mcpconf.' .. name, arguments = { arguments } })
end

---@return { host: string, main: boolean }[]
local function destinations()
  return request('mcpconf/destinations') or {}
end

--- Each takes the rest of the command line, unless that is empty.
---@type table<string, fun(text?: string)>
local subcommands = {}

function subcommands.list()
  local listing, items = request('mcpconf/list'), {}
  for _, host in ipairs(listing.hosts) do
    if host.fatal ~= '' then
      table.insert(items, { text = host.name .. ': ' .. host.fatal })
    end
    for _, server in ipairs(host.servers --[=[@as mcpconf.Server[]]=]) do
      local detail = server.reason ~= '' and server.reason or server.test ~= '' and server.test or server.target
      table.insert(items, {
        filename = vim.uri_to_fname(server.uri),
        lnum = server.range.start.line + 1,
        text = ('%s is %s in %s: %s'):format(server.name, server.state, host.name, detail),
      })
    end
  end
  for _, difference in ipairs(listing.differences) do
    table.insert(items, { text = difference.server .. ': ' .. difference.message })
  end
  if #items == 0 then
    vim.notify('No host has an MCP server here. :Mcpconf add adds one.')
    return
  end
  vim.fn.setqflist({}, ' ', { title = 'MCP servers', items = items })
  vim.cmd.copen()
end

function subcommands.add(text)
  execute('add', { text = text })
end

function subcommands.test(server)
  execute('test', { server = server })
end

function subcommands.sync()
  execute('sync', {})
end

function subcommands.generate(hosts)
  if hosts then
    return execute('generate', { hosts = vim.split(hosts, '%s+') })
  end
  local file = request('mcpconf/file') or error('open the MCP config to generate from', 0)
  if file.sync then
    return subcommands.sync()
  end
  local main = vim.iter(destinations()):map(function(destination)
    return destination.main and destination.host or nil
  end)
  execute('generate', { hosts = main:totable() })
end

function subcommands.open()
  require('mcpconf.notice').open()
end

---@param line string What follows the command's name.
function M.run(line)
  local name, text = vim.trim(line):match('^(%S*)%s*(.*)')
  if not subcommands[name] then
    vim.notify('Usage: :Mcpconf list | add [server] | test [name] | sync | generate [host ...] | open', vim.log.levels.ERROR)
    return
  end
  local ok, failure = pcall(subcommands[name], text ~= '' and text or nil)
  if not ok then
    vim.notify('mcpconf: ' .. failure, vim.log.levels.ERROR)
  end
end

---@param name? string A subcommand.
---@return string[] words What can follow it.
local function words_after(name)
  local words = {}
  if not name then
    words = subcommands
  elseif name == 'generate' then
    for _, destination in ipairs(destinations()) do
      words[destination.host] = true
    end
  elseif name == 'test' then
    for _, host in ipairs(request('mcpconf/list').hosts) do
      for _, server in ipairs(host.servers) do
        words[server.name] = true
      end
    end
  end
  return vim.fn.sort(vim.tbl_keys(words))
end

---@param lead string The word at the cursor.
---@param before string The command line up to the cursor.
---@return string[]
function M.complete(lead, before)
  local ok, words = pcall(words_after, before:match('Mcp%a*%s+(%S+)%s'))
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, ok and words or {})
end

return M
