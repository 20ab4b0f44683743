-- Tells MCP configs from other JSON and TOML files.
local M = {}

--- Larger files are past the server's limit, and not worth searching.
local MAX_BYTES = 16 * 1024 * 1024

---@class mcpconf.Files
---@field patterns string[] Globs for the files that are configs by their path.
---@field keys string[][] Any other JSON file is offered to the server if it has all the keys of one list.

local folder = vim.fs.dirname(debug.getinfo(1, 'S').source:sub(2))
---@type mcpconf.Files
local files = vim.json.decode(table.concat(vim.fn.readfile(vim.fs.joinpath(folder, 'files.json'))))
local globs = vim.tbl_map(vim.glob.to_lpeg, files.patterns)

---@param path string
---@return boolean
local function has_config_path(path)
  return vim.iter(globs):any(function(glob)
    return glob:match(path) ~= nil
  end)
end

---@param bufnr integer
---@return boolean
local function has_config_keys(bufnr)
  if vim.bo[bufnr].filetype == 'toml' or vim.api.nvim_buf_get_offset(bufnr, vim.api.nvim_buf_line_count(bufnr)) > MAX_BYTES then
    return false
  end
  local text = table.concat(vim.api.nvim_buf_get_lines(bufnr, 0, -1, false), '\n')
  return vim.iter(files.keys):any(function(keys)
    return vim.iter(keys):all(function(key)
      local start = text:find('"' .. key .. '"', 1, true)
      return start ~= nil and text:find('"' .. vim.pesc(key) .. '"%s*:', start) ~= nil
    end)
  end)
end

---@param bufnr integer
---@return boolean
function M.is_config(bufnr)
  local name = vim.api.nvim_buf_get_name(bufnr)
  return name ~= '' and (has_config_path(vim.fs.normalize(name, { expand_env = false })) or has_config_keys(bufnr))
end

--- The folder whose closed configs are checked along with this file or folder.
---@param path string
---@return string?
function M.root(path)
  local working = vim.fn.getcwd()
  return vim.fs.root(path, { '.git', '.mcpconf.json' }) or vim.fs.relpath(working, path) and working
end

--- Calls back now if the buffer is a config, or else when it is saved as one.
---@param bufnr integer
---@param callback fun()
function M.when_config(bufnr, callback)
  local group = vim.api.nvim_create_augroup('mcpconf', { clear = false })
  vim.api.nvim_clear_autocmds({ group = group, buffer = bufnr })
  if M.is_config(bufnr) then
    callback()
    return
  end
  vim.api.nvim_create_autocmd('BufWritePost', {
    group = group,
    buffer = bufnr,
    callback = function()
      M.when_config(bufnr, callback)
    end,
  })
end

return M
