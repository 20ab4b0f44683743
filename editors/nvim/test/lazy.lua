-- Does with the documented spec what lazy.nvim does, less the build: it clones, and calls config with 'loadplugins' off.
local spec = dofile(vim.fn.stdpath('config') .. '/init.lua')
local dir = vim.fs.joinpath(vim.fn.stdpath('data'), 'lazy', spec.name)
assert(vim.system({ 'git', 'clone', spec.url, dir }):wait().code == 0)
vim.go.loadplugins = false
spec.config({ dir = dir })
assert(vim.fn.exists(':Mcpconf') == 2, 'no :Mcpconf')

local path = vim.fs.joinpath(vim.env.HOME, 'project/.mcp.json')
vim.fn.mkdir(vim.fs.dirname(path))
vim.fn.writefile({ '{"mcpServers": {"notes": {"comand": "npx"}}}' }, path)
vim.cmd.edit(path)
assert(vim.wait(60000, function()
  return #vim.diagnostic.get(0) > 0
end), 'no diagnostic')
io.stdout:write('  ok the spec for lazy.nvim\n')
