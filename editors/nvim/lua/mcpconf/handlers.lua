-- Answers the server's requests.
local ask = require('mcpconf.ask')

---@type table<string, lsp.Handler>
local M = {}

---@param uris string[]
---@return string[] unsaved
local function save(uris)
  return vim.tbl_filter(function(uri)
    local bufnr = vim.uri_to_bufnr(uri)
    -- 'fixendofline' would add a byte that the edit did not ask for.
    local fix = vim.bo[bufnr].fixendofline
    vim.bo[bufnr].fixendofline = false
    local ok = pcall(vim.api.nvim_buf_call, bufnr, function()
      vim.cmd('silent update ++p')
    end)
    vim.bo[bufnr].fixendofline = fix
    return not ok or vim.bo[bufnr].modified
  end, uris)
end

---@param uris string[]
---@return string
local function names_of(uris)
  local names = vim.iter(uris):map(function(uri)
    return vim.fn.fnamemodify(vim.uri_to_fname(uri), ':~:.')
  end)
  return names:join(', ')
end

---@param params { uris: string[] }
M['mcpconf/save'] = function(_, params)
  return { uris = save(params.uris) }
end

--- Neovim leaves the other files in hidden buffers. Saving only this one would leave a denial on the old name.
---@param edit? lsp.WorkspaceEdit
M['textDocument/rename'] = function(err, edit, context)
  if err then
    return vim.notify(err.message, vim.log.levels.ERROR)
  end
  vim.lsp.handlers['textDocument/rename'](err, edit, context)
  local uris = vim.tbl_map(function(change)
    return change.textDocument.uri
  end, edit and edit.documentChanges or {})
  if #uris < 2 then
    return
  end
  local unsaved = save(uris)
  if #unsaved > 0 then
    vim.notify(('The old name stays on disk in %s. Save that to finish.'):format(names_of(unsaved)), vim.log.levels.WARN)
  else
    vim.notify(('Renamed in %d files, and saved them.'):format(#uris))
  end
end

---@param list mcpconf.List
M['mcpconf/choose'] = function(_, list)
  return ask.one(list) or vim.NIL
end

---@param list mcpconf.List
M['mcpconf/chooseMany'] = function(_, list)
  return ask.many(list) or vim.NIL
end

---@param preview mcpconf.Preview
M['mcpconf/review'] = function(_, preview)
  return ask.wait(function(finish)
    require('mcpconf.review').show(preview, finish)
  end)
end

---@param params { prompt: string, default: string, password: boolean }
---@return string|vim.NIL answer
M['mcpconf/input'] = function(_, params)
  local input = params.password and vim.fn.inputsecret or vim.fn.input
  local ok, answer = pcall(input, { prompt = params.prompt .. ': ', default = params.default, cancelreturn = vim.NIL })
  return ok and answer or vim.NIL
end

---@param params lsp.ShowMessageRequestParams
M['window/showMessageRequest'] = function(err, params, context)
  if require('mcpconf.notice').show(params) then
    return vim.NIL
  end
  return vim.lsp.handlers['window/showMessageRequest'](err, params, context)
end

--- Lenses speak of other files and of tests, so they change without an edit.
M['workspace/codeLens/refresh'] = function(err, params, context)
  if vim.fn.has('nvim-0.12') == 0 then
    for bufnr in pairs(vim.lsp.get_client_by_id(context.client_id).attached_buffers) do
      if #vim.lsp.codelens.get(bufnr) > 0 then ---@diagnostic disable-line: param-type-mismatch
        vim.lsp.codelens.refresh({ bufnr = bufnr }) ---@diagnostic disable-line: deprecated
      end
    end
    return vim.NIL
  end
  -- Neovim 0.12.2 takes the spent timer of a buffer's last edit for a coming refresh, and skips that buffer for good.
  for _, provider in pairs(vim.tbl_get(package.loaded, 'vim.lsp._capability', 'all', 'codelens', 'active') or {}) do
    if provider.timer and provider.timer:is_closing() then
      provider.timer = nil
    end
  end
  return vim.lsp.handlers['workspace/codeLens/refresh'](err, params, context)
end

--- Neovim checks only the first file's version, and reports an edit that it skipped as applied.
---@param params lsp.ApplyWorkspaceEditParams
M['workspace/applyEdit'] = function(err, params, context)
  for _, change in ipairs(params.edit.documentChanges or {}) do
    local document = change.textDocument
    local bufnr = vim.uri_to_bufnr(document.uri)
    local stale
    if type(document.version) ~= 'number' then
      stale = vim.bo[bufnr].modified -- the server read this file from the disk
    else
      stale = vim.lsp.util.buf_versions[bufnr] ~= document.version
    end
    if stale then
      return { applied = false, failureReason = vim.uri_to_fname(document.uri) .. ' has changed meanwhile' }
    end
  end
  return vim.lsp.handlers['workspace/applyEdit'](err, params, context)
end

return M
