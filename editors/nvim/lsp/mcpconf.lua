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
  on_attach = function(client, bufnr)
    -- Without this, CTRL-X CTRL-O inserts an item's label and leaves out its value and commas. It opens no menu by itself.
    vim.lsp.completion.enable(true, client.id, bufnr)
    require('mcpconf.command').create(bufnr)
  end,
}
