-- The :Mcpconf command.
local project = require('mcpconf.project')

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

--- Each takes the rest of the command line, unless that is empty.
---@type table<string, fun(text?: string)>
local subcommands = {}

function subcommands.list()
  local listing, items = project.request('mcpconf/list', project.folder()), {}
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
    vim.notify(project.no_servers)
    return
  end
  vim.fn.setqflist({}, ' ', { title = 'MCP servers', items = items })
  vim.cmd.copen()
end

function subcommands.doctor()
  require('mcpconf.doctor').show(project.rows())
end

function subcommands.add(text)
  project.execute('add', { text = text, everywhere = true })
end

function subcommands.sync()
  project.execute('sync', {})
end

function subcommands.generate(hosts)
  local file = project.request('mcpconf/file') or error('open the MCP config to generate from, or use :Mcpconf sync', 0)
  if hosts then
    project.execute('generate', { hosts = vim.split(hosts, '%s+') })
  else
    project.execute(file.sync and 'sync' or 'generate', {})
  end
end

---@param command string
---@param name? string Without one, the user picks a server.
local function act_on_server(command, name)
  local servers = project.servers()
  ---@param server? mcpconf.Row
  local function act(server)
    if server then
      project.execute(command, { server = server.name, uri = project.config_of(server), everywhere = true })
    end
  end
  if name then
    local found = vim.iter(servers):find(function(server)
      return server.name == name
    end)
    return act(found or { name = name }) -- the language server then says why it has none
  end
  if #servers == 0 then
    error(project.no_servers, 0)
  end
  vim.ui.select(servers, {
    prompt = command:gsub('^.', string.upper) .. ' which server?',
    format_item = function(server)
      return ('%s (%s)'):format(server.name, server.summary:match('^[^:]*'))
    end,
  }, act)
end

for _, command in ipairs({ 'enable', 'disable', 'remove' }) do
  subcommands[command] = function(name)
    act_on_server(command, name)
  end
end

for _, command in ipairs({ 'test', 'pin', 'update' }) do
  subcommands[command] = function(name)
    if name then
      act_on_server(command, name)
    else
      project.execute(command, { uri = project.folder() })
    end
  end
end

function subcommands.open()
  require('mcpconf.notice').open()
end

---@param line string What follows the command's name.
function M.run(line)
  local name, text = vim.trim(line):match('^(%S*)%s*(.*)')
  if not subcommands[name] then
    vim.notify('Usage: :Mcpconf ' .. table.concat(vim.fn.sort(vim.tbl_keys(subcommands)), '|'), vim.log.levels.ERROR)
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
    for _, destination in ipairs(project.request('mcpconf/destinations') or {}) do
      words[destination.host] = true
    end
  elseif vim.list_contains({ 'test', 'enable', 'disable', 'remove', 'pin', 'update' }, name) then
    for _, server in ipairs(project.servers()) do
      words[server.name] = true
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
