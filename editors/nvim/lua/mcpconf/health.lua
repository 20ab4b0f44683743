-- :checkhealth mcpconf
local M = {}

local function check_program()
  local server = require('mcpconf.server')
  local cmd = vim.lsp.config.mcpconf.cmd
  local program = type(cmd) == 'table' and cmd[1] or server.find()
  if not program or vim.fn.executable(program) == 0 then
    vim.health.error(('The program %s was not found'):format(program or 'mcpconf'), server.install_advice)
    return
  end
  local result = vim.system({ program, 'version' }, { text = true }):wait(5000)
  if result.code == 0 then
    vim.health.ok(('%s (%s)'):format(vim.trim(result.stdout), program))
  else
    vim.health.error(('`%s version` failed: %s'):format(program, result.stderr), server.install_advice)
  end
end

local function check_client()
  -- vim.lsp.is_enabled came with 0.11.2.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled('mcpconf') then
    vim.health.warn('The server is not enabled', "Add vim.lsp.enable('mcpconf') to your init.lua.")
    return
  end
  local clients = vim.lsp.get_clients({ name = 'mcpconf' })
  for _, client in ipairs(clients) do
    vim.health.ok(('Attached to %d buffer(s) in %s'):format(vim.tbl_count(client.attached_buffers), client.root_dir or 'no project'))
  end
  if #clients == 0 then
    vim.health.info('The server starts when an MCP config is opened')
  end
end

function M.check()
  vim.health.start('mcpconf')
  if vim.fn.has('nvim-0.11') == 0 then
    vim.health.error('Neovim 0.11 or later is needed')
    return
  end
  check_program()
  check_client()
end

return M
