vim.api.nvim_create_user_command('Mcpconf', function(command)
  require('mcpconf.command').run(command.args)
end, {
  nargs = '*',
  desc = 'Diagnose, add, test and sync MCP servers',
  complete = function(lead, line, cursor)
    return require('mcpconf.command').complete(lead, line:sub(1, cursor))
  end,
})
