-- Read by vim.lsp.enable('mcpconf').
local files = require('mcpconf.files')
local server = require('mcpconf.server')

-- Neovim has not read it if this folder joined the runtime path after start-up.
vim.cmd.runtime('plugin/mcpconf.lua')

---@type vim.lsp.Config
return {
  cmd = server.start,
  filetypes = { 'json', 'jsonc', 'toml' },
  root_dir = function(bufnr, attach)
    files.when_config(bufnr, function()
      attach(files.root(vim.api.nvim_buf_get_name(bufnr)))
    end)
  end,
  capabilities = {
    workspace = { codeLens = { refreshSupport = true } },
    experimental = { mcpconfSave = true, mcpconfInput = true, mcpconfChoose = true, mcpconfChooseMany = true, mcpconfReview = true },
  },
  handlers = require('mcpconf.handlers'),
  on_attach = require('mcpconf.completion').enable,
}
