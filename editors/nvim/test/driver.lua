-- Runs a second Neovim with the user's init.lua, and types into it.
local M = { patience = 60000 }

local channel = vim.fn.jobstart({ vim.v.progpath, '--embed', '--headless', '-n' }, { rpc = true })

---@return any
function M.lua(code, ...)
  return vim.rpcrequest(channel, 'nvim_exec_lua', code, { ... })
end

function M.keys(keys)
  vim.rpcrequest(channel, 'nvim_input', keys)
end

function M.text()
  return M.lua([[return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), '\n') .. '\n']])
end

function M.messages()
  return M.lua([[return table.concat(_G.notified or {}, '\n') .. vim.fn.execute('messages')]])
end

function M.wait(what, condition)
  if not vim.wait(M.patience, condition, 20) then
    error(('gave up waiting for %s\n%s\n%s'):format(what, M.text(), M.messages()), 2)
  end
end

function M.write(path, text)
  vim.fn.mkdir(vim.fs.dirname(path), 'p')
  local file = assert(io.open(path, 'wb'))
  file:write(text)
  file:close()
end

function M.read(path)
  local file = io.open(path, 'rb')
  if file then
    local text = file:read('*a')
    file:close()
    return text
  end
end

function M.attached()
  return M.lua([[return #vim.lsp.get_clients({ name = 'mcpconf', bufnr = 0 }) > 0]])
end

function M.edit(path)
  M.lua([[vim.cmd.edit(vim.fn.fnameescape(...))]], path)
end

function M.open(path)
  M.edit(path)
  M.wait('the server to attach to ' .. path, M.attached)
end

function M.go_to(text)
  assert(M.lua([[vim.fn.cursor(1, 1) return vim.fn.search('\\V' .. ..., 'c')]], text) > 0, 'no ' .. text)
end

function M.problems()
  return M.lua([[return vim.diagnostic.get(0, { severity = { min = vim.diagnostic.severity.WARN } })]])
end

function M.wait_for_problem(rule)
  M.wait(rule, function()
    return vim.iter(M.problems()):any(function(problem)
      return problem.code == rule
    end)
  end)
end

--- Waits until a lens with this text is drawn.
function M.wait_for_lens(part)
  M.wait('the lens ' .. part, function()
    local marks = M.lua([[vim.cmd.redraw() return vim.inspect(vim.api.nvim_buf_get_extmarks(0, -1, 0, -1, { details = true }))]])
    return marks:find(part, 1, true) ~= nil
  end)
end

--- Opens the action menu. Each choice is the start of the entry to pick in that menu, then in those that follow.
function M.act(...)
  M.lua([[_G.choices = { ... }]], ...)
  M.keys('gra')
  M.wait('the menus', function()
    return M.lua('return #_G.choices') == 0
  end)
end

--- Runs a subcommand of :Mcpconf. Each choice answers one question.
function M.run(line, ...)
  M.lua([[_G.notified, _G.choices = {}, { ... } vim.cmd('messages clear')]], ...)
  M.keys(':Mcpconf ' .. line .. '<CR>')
end

--- Waits for a preview, answers it with a key, and returns its text.
function M.review(key)
  local function is_shown()
    return M.lua('return vim.bo.filetype') == 'diff'
  end
  M.wait('a preview', is_shown)
  local text = M.text()
  M.keys(key)
  M.wait('the preview to close', function()
    return not is_shown()
  end)
  return text
end

function M.hover()
  M.keys('K')
  local text
  M.wait('a hover', function()
    text = M.lua([[
      local window = vim.b.lsp_floating_preview
      if not window or not vim.api.nvim_win_is_valid(window) then return '' end
      local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false)
      vim.api.nvim_win_close(window, true)
      return table.concat(lines, '\n')]])
    return text ~= ''
  end)
  return text
end

--- Enters Insert mode with the keys, and accepts the completion with that label.
function M.complete(keys, label)
  M.keys(keys .. '<C-x><C-o>')
  local index
  M.wait('the completion ' .. label, function()
    for i, item in ipairs(M.lua([[return vim.fn.complete_info({ 'items' }).items]])) do
      index = index or item.abbr == label and i or nil
    end
    return index ~= nil
  end)
  M.keys(('<C-n>'):rep(index) .. '<C-y>')
  M.wait('the menu to close', function()
    return M.lua('return vim.fn.pumvisible()') == 0
  end)
  M.keys('<Esc>')
  M.wait('Normal mode', function()
    return M.lua('return vim.fn.mode()') == 'n'
  end)
  M.lua('vim.snippet.stop()')
end

function M.quit()
  vim.rpcnotify(channel, 'nvim_command', 'qall!')
  vim.fn.jobwait({ channel }, 5000)
end

M.wait('start-up', function()
  return M.lua('return vim.v.vim_did_enter') == 1
end)

-- The built-in menu and long messages would wait for a terminal.
M.lua([=[
  vim.o.completeopt = 'menuone,noselect'
  vim.o.expandtab, vim.o.shiftwidth = true, 2
  -- As a plug-in for auto-closing pairs does.
  for open, close in pairs({ ['"'] = '"', ['{'] = '}', ['['] = ']' }) do
    local function pair() return open .. close .. '<C-g>U<Left>' end
    vim.keymap.set('i', open, pair, { expr = true })
    vim.keymap.set('i', close, function()
      local is_next = vim.api.nvim_get_current_line():sub(vim.fn.col('.'), vim.fn.col('.')) == close
      return is_next and '<C-g>U<Right>' or open == close and pair() or close
    end, { expr = true })
  end
  _G.notified = {}
  vim.notify = function(message) table.insert(_G.notified, message) end
  vim.ui.input = function(_, answer) answer(table.remove(_G.choices, 1)) end
  vim.ui.select = function(items, options, choose)
    local titles = vim.tbl_map(options.format_item, items)
    for i, title in ipairs(titles) do
      if vim.startswith(title, _G.choices[1]) then
        table.remove(_G.choices, 1)
        return choose(items[i], i)
      end
    end
    vim.notify('the menu has only: ' .. table.concat(titles, ' | '))
  end]=])

return M
