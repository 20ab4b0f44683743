-- Run by .ci/editors/neovim, with a scratch HOME.
local nvim = dofile(vim.fs.joinpath(vim.fs.dirname(arg[0]), 'driver.lua'))

local server = vim.fs.joinpath(vim.fs.dirname(vim.fs.abspath(arg[0])), 'server.lua')

local count = 0
local function new_project()
  count = count + 1
  return ('%s/my @project %d/'):format(vim.env.HOME, count)
end

local function check(name, test)
  test()
  io.stdout:write('  ok ', name, '\n')
end

local function equal(got, want)
  assert(got == want, ('got:\n%s\nwant:\n%s'):format(vim.inspect(got), vim.inspect(want)))
end

local function contains(text, part)
  assert(text:find(part, 1, true), ('no %q in:\n%s'):format(part, text))
end

local function wait_for_file(path, want)
  vim.wait(nvim.patience, function()
    return nvim.read(path) == want
  end, 20)
  assert(nvim.read(path) == want, ('%s holds:\n%s\n%s'):format(path, nvim.read(path), nvim.messages()))
end

local function wait_for_message(part)
  nvim.wait('the message ' .. part, function()
    return nvim.messages():find(part, 1, true) ~= nil
  end)
end

local function entry(root, members)
  return ('{\n  "%s": {\n    "notes": {\n      %s\n    }\n  }\n}\n'):format(root, table.concat(members, ',\n      '))
end

local for_cursor = {
  title = 'Cursor (.cursor/mcp.json)',
  path = '.cursor/mcp.json',
  text = [[
{
  "mcpServers": {
    "notes": {
      "command": "npx",
      "args": ["-y", "notes-mcp"],
      "env": {
        "KEY": "${env:KEY}"
      }
    }
  }
}
]],
}
local for_opencode = {
  title = 'OpenCode (opencode.json)',
  path = 'opencode.json',
  text = [[
{
  "$schema": "https://opencode.ai/config.json",
  "mcp": {
    "notes": {
      "type": "local",
      "command": ["npx", "-y", "notes-mcp"],
      "environment": {
        "KEY": "{env:KEY}"
      }
    }
  }
}
]],
}

-- Each file has the same server. It is opened with a mistake: "comand", unless another is given.
local program, args = '"command": "npx"', '"args": ["-y", "notes-mcp"]'
local hosts = {
  { path = '.mcp.json', text = entry('mcpServers', { program, args, '"env": {"KEY": "${KEY}"}' }) },
  {
    path = '.cursor/mcp.json',
    text = entry('mcpServers', { program, args, '"env": {"KEY": "${env:KEY}"}' }),
    target = for_opencode,
  },
  { path = '.vscode/mcp.json', text = entry('servers', { program, args, '"env": {"KEY": "${env:KEY}"}' }) },
  {
    path = 'opencode.json',
    env = 'environment',
    text = entry('mcp', { '"command": ["npx", "-y", "notes-mcp"]', '"type": "local"', '"environment": {"KEY": "{env:KEY}"}' }),
  },
  {
    path = '.agenstra/mcp-definitions/notes.mcp.json',
    text = ('{\n  %s,\n  %s,\n  "env": {"KEY": "${env:KEY}"}\n}\n'):format(program, args),
  },
  {
    path = 'mcp.json',
    text = entry('mcpServers', { program, args, '"env": {"KEY": "${KEY}"}' }),
    mistake = { right = '"npx",', wrong = '"npx"', message = 'comma' },
  },
}

for _, host in ipairs(hosts) do
  check(host.path .. ': diagnostic, fix, hover, generate, completion', function()
    local root = new_project()
    local mistake = host.mistake or { right = '"command"', wrong = '"comand"', message = 'did you mean "command"' }
    nvim.write(root .. host.path, (host.text:gsub(mistake.right, mistake.wrong)))
    nvim.open(root .. host.path)
    nvim.wait('one problem', function()
      return #nvim.problems() == 1
    end)
    contains(nvim.problems()[1].message, mistake.message)

    nvim.keys(']d')
    nvim.act('')
    nvim.wait('the fix', function()
      return nvim.text() == host.text and #nvim.problems() == 0
    end)

    nvim.go_to('command')
    contains(nvim.hover(), 'command')

    -- The fix is not saved, so this works from the buffer.
    local target = host.target or for_cursor
    nvim.act('Generate config for', target.title)
    nvim.review('<CR>')
    wait_for_file(root .. target.path, target.text)

    -- The last member is wiped, and completed anew.
    local key = host.env or 'env'
    nvim.go_to('"KEY"')
    nvim.complete('cc', key)
    assert(not nvim.text():find('KEY'))
    contains(nvim.text(), ('"%s": {'):format(key))
    vim.json.decode(nvim.text())
  end)
end

local main_hosts = vim.list_slice(hosts, 1, 4)
for _, host in ipairs(main_hosts) do
  check(host.path .. ': the menu generates the other main hosts, beside two findings', function()
    local root = new_project()
    local foreign = host.env and '{"A": "${A}", "B": "${B}"}' or '{"A": "{env:A}", "B": "{env:B}"}'
    nvim.write(root .. host.path, (host.text:gsub('{"KEY".-}"}', foreign)))
    nvim.open(root .. host.path)
    nvim.wait('two problems', function()
      return #nvim.problems() == 2
    end)
    nvim.go_to('"A"')
    nvim.keys('V')
    nvim.act('Generate config for', '')
    nvim.review('<CR>')
    for _, other in ipairs(main_hosts) do
      nvim.wait(other.path, function()
        return (nvim.read(root .. other.path) or ''):find('notes-mcp', 1, true) ~= nil
      end)
    end
    nvim.keys('<Esc>')
  end)
end

check('a well-known server is completed, and indented like its neighbour', function()
  local path = new_project() .. '.mcp.json'
  nvim.write(path, hosts[1].text)
  nvim.open(path)
  nvim.go_to('"notes"')
  nvim.complete('O', 'playwright')
  contains(nvim.text(), '\n    "playwright": {\n      "')
  contains(nvim.text(), '\n    },\n    "notes": {')
  contains(vim.inspect(vim.json.decode(nvim.text()).mcpServers.playwright), '@playwright/mcp')
end)

check('completion replaces the closing character that was typed for it', function()
  for _, case in ipairs({
    { keys = '"en', label = 'env', want = '"env": {}' },
    { keys = '"type": "', label = 'stdio', want = '"type": "stdio"' },
    { keys = '"args": ["é😀${', label = '${KEY}', want = '"args": ["é😀${KEY}"]' },
  }) do
    local path = new_project() .. '.mcp.json'
    nvim.write(path, entry('mcpServers', { program }))
    nvim.write(vim.fs.dirname(path) .. '/.env.example', 'KEY=\n')
    nvim.open(path)
    nvim.go_to('"command"')
    nvim.complete('O' .. case.keys, case.label)
    equal(vim.trim(vim.split(nvim.text(), '\n')[4]):gsub(',$', ''), case.want)
  end
end)

check(':Mcpconf generate merges into an existing file and saves it', function()
  local root = new_project()
  local own = '{\r\n\t// mine 😀\r\n\t"servers": {\r\n\t\t"own": {"type": "stdio", "command": "python"}'
  local ending = '\r\n\t}\r\n}'
  nvim.write(root .. '.vscode/mcp.json', own .. ending)
  nvim.write(root .. '.mcp.json', entry('mcpServers', { '"command": "node"' }))
  nvim.open(root .. '.mcp.json')
  equal(nvim.lua([[return table.concat(vim.fn.getcompletion('Mcpconf generate vs', 'cmdline'))]]), 'vscode')
  nvim.run('generate', '')
  nvim.review('<CR>')
  wait_for_message('Updated .vscode/mcp.json.')
  equal(nvim.read(root .. '.vscode/mcp.json'), own .. ',\r\n\t\t"notes": {\r\n\t\t\t"type": "stdio",\r\n\t\t\t"command": "node"\r\n\t\t}' .. ending)

  -- The target is open now, so the next edit is by version.
  nvim.lua([[vim.cmd('%s/node/ruby/')]])
  nvim.run('generate vscode')
  nvim.review('<CR>')
  nvim.wait('the second merge', function()
    return nvim.read(root .. '.vscode/mcp.json'):find('ruby') ~= nil
  end)
end)

check('a test asks, and shows its result', function()
  local path = new_project() .. '.mcp.json'
  nvim.write(path, entry('mcpServers', { '"command": "no-such-program"' }))
  nvim.open(path)
  nvim.go_to('command')
  nvim.act('Test server notes', 'Test')
  wait_for_message('Server "notes" failed')
end)

check('it attaches by content, and leaves other files alone', function()
  local root = new_project()
  nvim.write(root .. 'agent.json', '{"mcp_servers": {"a": {"comand": "node"}}}')
  nvim.write(root .. '.codex/config.toml', '[mcp_servers.a]\ncomand = "node"\n')
  nvim.write(root .. 'Cargo.toml', '[package]\n')
  nvim.write(root .. 'openapi.json', '{"servers": [{"url": "/v1"}]}')
  nvim.edit(root .. 'Cargo.toml')
  nvim.edit(root .. 'openapi.json')
  for _, name in ipairs({ 'agent.json', '.codex/config.toml' }) do
    nvim.open(root .. name)
    nvim.wait('a problem in ' .. name, function()
      return #nvim.problems() > 0
    end)
  end
  for _, name in ipairs({ 'Cargo.toml', 'openapi.json' }) do
    nvim.edit(root .. name)
    equal(nvim.attached(), false)
  end
  nvim.keys('cc{"mcpServers": {}}<Esc>:write<CR>')
  nvim.wait('the server to attach after saving', nvim.attached)
end)

-- The next checks go on in one project.
local root = new_project()
local function wait_for_text(name, part)
  nvim.wait(('%s in %s'):format(part, name), function()
    return (nvim.read(root .. name) or ''):find(part, 1, true) ~= nil
  end)
end

check(':Mcpconf list works with no config open, and a closed broken file is reported', function()
  nvim.write(root .. '.mcp.json', entry('mcpServers', { program, args }))
  nvim.write(root .. '.mcpconf.json', '{"sync": {"from": ".mcp.json", "to": ["codex", "cursor"]}}')
  nvim.write(root .. '.claude/settings.json', '{"permissions": {"allow": ["mcp__notes__read"]}}')
  nvim.write(root .. 'api/.mcp.json', entry('mcpServers', { '"url": "https://docs.acme.dev/mcp"' }))
  vim.system({ 'git', 'init', '-q', root }):wait()
  nvim.lua('vim.cmd.enew() vim.fn.chdir(...)', root)
  nvim.keys(':Mcpconf list<CR>')
  nvim.wait('the list', function()
    return nvim.text():match('%.mcp%.json|3| notes is pending in Claude Code') ~= nil
  end)
  nvim.wait('the closed file', function()
    local found = nvim.lua('return vim.diagnostic.get(vim.fn.bufadd(...))', root .. 'api/.mcp.json')
    return found[1] and found[1].code == 'missing-transport'
  end)
  nvim.keys('<CR>:cclose<CR>')
  nvim.wait('the entry', nvim.attached)
end)

check(':Mcpconf generate follows sync.to', function()
  nvim.run('generate')
  nvim.review('<CR>')
  wait_for_text('.codex/config.toml', 'notes-mcp')
  wait_for_text('.cursor/mcp.json', 'notes-mcp')
  equal(nvim.read(root .. 'opencode.json'), nil)
  nvim.wait_for_lens('2 configs in step')
end)

check('an edit of the source shows stale targets, and one action updates them', function()
  nvim.go_to('"notes-mcp"')
  nvim.keys('f]i, "--fast"<Esc>:write<CR>')
  nvim.wait_for_lens('2 stale')
  nvim.act('Update 2 stale')
  nvim.review('<CR>')
  wait_for_text('.codex/config.toml', '"--fast"')
  wait_for_text('.cursor/mcp.json', '"--fast"')
  nvim.wait_for_lens('2 configs in step')
end)

check('a server is renamed in three configs and a permission, and all are saved', function()
  nvim.go_to('notes"')
  nvim.lua([[_G.choices = { 'diary' }]])
  nvim.keys('grn')
  wait_for_message('Renamed in 4 files, and saved them.')
  wait_for_text('.mcp.json', '"diary": {')
  wait_for_text('.cursor/mcp.json', '"diary": {')
  wait_for_text('.codex/config.toml', '[mcp_servers.diary]')
  wait_for_text('.claude/settings.json', '"mcp__diary__read"')
end)

check('a rename says which file it could not save', function()
  local buffer = nvim.lua('return vim.fn.bufnr(...)', root .. '.claude/settings.json')
  nvim.lua('vim.bo[...].readonly = true', buffer)
  nvim.lua([[_G.choices = { 'journal' }]])
  nvim.keys('grn')
  wait_for_message('The old name stays on disk in .claude/settings.json.')
  nvim.lua([[vim.api.nvim_buf_call(..., function() vim.cmd('write!') end)]], buffer)
end)

check('a pasted line becomes an entry, and :Mcpconf sync passes it on', function()
  nvim.go_to('mcpServers')
  nvim.lua([[vim.fn.setreg('"', 'claude mcp add maps -- npx -y maps-mcp', 'l')]])
  nvim.keys('p')
  nvim.wait_for_problem('pasted-text')
  nvim.act('Write it as')
  nvim.wait('the entry', function()
    return pcall(vim.json.decode, nvim.text())
  end)
  equal(table.concat(vim.json.decode(nvim.text()).mcpServers.maps.args, ' '), '-y maps-mcp')
  nvim.keys(':write<CR>:Mcpconf sync<CR>')
  nvim.review('<CR>')
  wait_for_text('.codex/config.toml', '[mcp_servers.maps]')
end)

check('a typed secret moves to an ignored file', function()
  local secret = 'ghp_' .. ('k3J9xQ2mW7vB'):rep(3)
  nvim.go_to('"command"')
  nvim.keys(('O"env": {"GITHUB_TOKEN": "%s"},<Esc>'):format(secret))
  nvim.wait_for_problem('literal-secret')
  nvim.go_to('ghp_')
  nvim.act('Move the secret')
  wait_for_text('.claude/settings.local.json', secret)
  wait_for_text('.mcp.json', '"env": {"GITHUB_TOKEN": "${GITHUB_TOKEN}"},')
  equal(vim.system({ 'git', 'check-ignore', '.claude/settings.local.json' }, { cwd = root }):wait().code, 0)
end)

check(':Mcpconf add writes the source and its targets, and :Mcpconf test starts the server', function()
  nvim.keys((':Mcpconf add claude mcp add echo -- %s --clean -l %s<CR>'):format(vim.v.progpath, server))
  wait_for_text('.cursor/mcp.json', '"echo": {')
  wait_for_text('.mcp.json', '"echo": {')
  equal(nvim.lua([[return table.concat(vim.fn.getcompletion('Mcpconf test e', 'cmdline'))]]), 'echo')
  nvim.lua([[_G.choices = { 'Test' }]])
  nvim.keys(':Mcpconf test echo<CR>')
  wait_for_message('Server "echo" works: 1 tool')
  nvim.wait_for_lens('1 tool')
  nvim.keys(':Mcpconf open<CR>')
  nvim.wait('the report', function()
    return nvim.text():find('^Server "echo" works') ~= nil
  end)
end)

-- The next checks are whole jobs in one package of a monorepo. The working folder is its top.
local top = new_project()
local top_config = entry('mcpServers', { '"command": "node"' })
root = top .. 'packages/api/'

local function wait_until_gone(name, part)
  nvim.wait(('%s to leave %s'):format(part, name), function()
    local text = nvim.read(root .. name) or '' -- for a moment, a file that is being saved is missing or empty
    return text ~= '' and not text:find(part, 1, true)
  end)
end

--- Runs :Mcpconf doctor, and returns its list.
local function doctor()
  nvim.run('doctor')
  nvim.wait('the list', function()
    return nvim.lua('return vim.bo.buftype') == 'quickfix'
  end)
  return nvim.text()
end

check('a pasted link is added to the package of the open file', function()
  nvim.write(top .. '.mcp.json', top_config)
  nvim.write(root .. '.cursor/mcp.json', '{\n  "mcpServers": {}\n}\n')
  nvim.write(root .. 'src/main.ts', '\n')
  vim.system({ 'git', 'init', '-q', top }):wait()
  nvim.lua([[vim.cmd('silent only') vim.fn.chdir(...)]], top)
  nvim.edit(root .. 'src/main.ts')
  local db = { name = 'db', command = vim.v.progpath, args = { '--clean', '-l', server, 'database is locked' }, env = { REGION = 'north', LEVEL = 'debug' } }
  nvim.run('add', 'vscode:mcp/install?' .. vim.uri_encode(vim.json.encode(db), 'rfc2396'))
  wait_for_text('.cursor/mcp.json', '"REGION": "north"')
end)

check('Generate lists the hosts of the project first, and writes only after a yes to its preview', function()
  nvim.write(root .. '.codex/config.toml', 'model = "x"\n')
  nvim.write(root .. '.vscode/mcp.json', '{\n  "servers": {}\n}\n')
  nvim.open(root .. '.cursor/mcp.json')
  nvim.run('generate', 'no such row')
  wait_for_message('the menu has only: VS Code + Codex | VS Code (.vscode/mcp.json) | Codex (.codex/config.toml) | Another host...')
  nvim.run('generate', 'Another host', 'Gemini CLI')
  contains(nvim.review('q'), '+++ .gemini/settings.json')
  nvim.run('generate', 'VS Code + Codex')
  contains(nvim.review('<CR>'), '\n+[mcp_servers.db]')
  wait_for_text('.codex/config.toml', 'LEVEL')
  wait_for_text('.vscode/mcp.json', 'LEVEL')
  equal(nvim.read(root .. '.gemini/settings.json'), nil)
end)

check('a variable that is removed from the source leaves the targets, after a preview', function()
  nvim.keys('gg')
  nvim.act('Set up sync')
  nvim.wait_for_lens('2 configs in step')
  nvim.lua([[vim.cmd('%s/"LEVEL": "debug",\\_s*\\|,\\_s*"LEVEL": "debug"// | write')]])
  nvim.run('sync')
  contains(nvim.review('<CR>'), '.codex/config.toml loses ')
  wait_until_gone('.codex/config.toml', 'LEVEL')
  wait_until_gone('.vscode/mcp.json', 'LEVEL')
  wait_for_text('.codex/config.toml', 'REGION')
end)

check('a failed test has its last words in the message, the finding, the hover, doctor and the report', function()
  nvim.run('test db', 'Test')
  wait_for_message('It said: database is locked')
  nvim.wait('the finding', function()
    return vim.inspect(nvim.problems()):find('It said: database is locked', 1, true) ~= nil
  end)
  nvim.go_to('db"')
  contains(nvim.hover(), 'database is locked')
  local first = vim.split(doctor(), '\n')[1]
  contains(first, 'packages/api/.cursor/mcp.json|3 error| db in Cursor: ')
  contains(first, 'database is locked')
  nvim.run('open')
  nvim.wait('the report', function()
    return nvim.text():find('\n  database is locked', 1, true) ~= nil
  end)
end)

check('the server is disabled and enabled, also from the window of a report', function()
  local before = nvim.read(root .. '.codex/config.toml')
  nvim.run('disable', 'db')
  wait_for_text('.codex/config.toml', 'enabled = false')
  wait_for_message('Updated')
  nvim.run('enable db')
  wait_for_file(root .. '.codex/config.toml', before)
  nvim.lua([[vim.cmd('close | cclose')]])
end)

check('a package is pinned, updated and removed', function()
  local npm = vim.fs.joinpath(vim.fs.dirname(vim.fn.exepath('mcpconf')), 'npm')
  local function publish(version)
    local facts = { ['dist-tags'] = { latest = version }, versions = { version }, time = { [version] = '2020-01-01T00:00:00Z' } }
    nvim.write(npm, ("#!/bin/sh\n[ $1 != view ] || echo '%s'\n"):format(vim.json.encode(facts)))
    vim.fn.setfperm(npm, 'rwx------')
  end
  nvim.edit(root .. 'src/main.ts')
  nvim.run('add npx -y maps-mcp')
  wait_for_text('.codex/config.toml', '"maps-mcp"')
  publish('1.0.0')
  nvim.run('pin')
  wait_for_text('.codex/config.toml', '"maps-mcp@1.0.0"')
  publish('1.1.0')
  nvim.run('update maps')
  wait_for_text('.codex/config.toml', '"maps-mcp@1.1.0"')
  nvim.run('remove maps')
  nvim.review('<CR>')
  wait_until_gone('.cursor/mcp.json', 'maps')
  wait_until_gone('.codex/config.toml', 'maps')
  equal(nvim.read(top .. '.mcp.json'), top_config)
end)

check('help and health', function()
  nvim.lua([[vim.cmd('help :Mcpconf')]])
  contains(nvim.text(), '*mcpconf.txt*')
  nvim.lua([[vim.cmd('checkhealth mcpconf')]])
  nvim.wait('the report', function()
    return nvim.text():find('OK Attached to') ~= nil
  end)
  contains(nvim.text(), 'OK mcpconf version')
end)

check('a missing program gets advice', function()
  nvim.lua([[vim.env.PATH = '' vim.iter(vim.lsp.get_clients()):each(function(client) client:stop(true) end)]])
  nvim.edit(new_project() .. '.mcp.json')
  wait_for_message('go build ./cmd/mcpconf')
end)

nvim.quit()
