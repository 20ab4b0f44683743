-- An MCP server with one tool. With an argument, it says that and fails.
if arg[1] then
  io.stderr:write(arg[1], '\n')
  os.exit(1)
end

local results = {
  initialize = { protocolVersion = '2025-06-18', capabilities = { tools = vim.empty_dict() }, serverInfo = { name = 'echo', version = '1' } },
  ['tools/list'] = { tools = { { name = 'echo', inputSchema = { type = 'object' } } } },
}

for line in io.lines() do
  local request = vim.json.decode(line)
  if request.id then
    local result = results[request.method]
    local failure = not result and { code = -32601, message = 'unknown method' } or nil
    io.stdout:write(vim.json.encode({ jsonrpc = '2.0', id = request.id, result = result, error = failure }), '\n')
    io.stdout:flush()
  end
end
