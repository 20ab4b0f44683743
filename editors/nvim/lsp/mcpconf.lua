-- Read by vim.lsp.enable('mcpconf').
local server = require('mcpconf.server')

---@type vim.lsp.Config
return {
  cmd = server.start,
  filetypes = { 'json', 'jsonc', 'toml' },
  -- No root is given, so one server serves every project: it finds each file's project itself.
  root_dir = function(bufnr, attach)
    require('mcpconf.files').when_config(bufnr, attach)
  end,
  capabilities = { experimental = { mcpconfSave = true, mcpconfInput = true } },
  handlers = require('mcpconf.handlers'),
  on_attach = function(_, bufnr)
    require('mcpconf.command').create(bufnr)
  end,
}
