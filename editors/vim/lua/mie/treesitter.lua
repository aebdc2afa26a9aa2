-- Loads the parser and the queries that are installed with the server.

local M = {}

local QUERIES = { 'highlights', 'locals', 'folds', 'indents', 'textobjects' }
local TIMEOUT_MS = 10000

---@class mie.Paths
---@field parser string
---@field queries string

---@type mie.Paths?
local loaded

local function read(path)
  local file = assert(io.open(path, 'rb'))
  local text = file:read('*a')
  file:close()
  return text
end

---@return mie.Paths
local function ask_server()
  if vim.fn.executable('mie-lsp') == 0 then
    error('mie-lsp is not on PATH', 0)
  end
  local result = vim.system({ 'mie-lsp', 'paths' }, { text = true }):wait(TIMEOUT_MS)
  if result.code ~= 0 then
    error('`mie-lsp paths` failed: ' .. vim.trim(result.stderr or ''), 0)
  end
  return vim.json.decode(result.stdout)
end

--- A query that is set hides those on 'runtimepath', so the user's files are merged in here by
--- Neovim's rule: one marked `; extends` adds to ours, and any other replaces it.
local function set_query(name, folder)
  local parts = { read(vim.fs.joinpath(folder, name .. '.scm')) }
  for _, path in ipairs(vim.treesitter.query.get_files('mie', name)) do
    local text = read(path)
    if not ('\n' .. text):find('\n;+%s*extends%s') then
      return
    end
    table.insert(parts, text)
  end
  vim.treesitter.query.set('mie', name, table.concat(parts, '\n'))
end

local function install()
  local paths = ask_server()
  assert(vim.treesitter.language.add('mie', { path = paths.parser }))
  for _, name in ipairs(QUERIES) do
    set_query(name, paths.queries)
  end
  -- Compiled now, so that a fault leaves the syntax file in charge instead of raising later.
  vim.treesitter.query.get('mie', 'highlights')
  return paths
end

--- Registers the parser and its queries, once.
---@return mie.Paths? paths
---@return string? problem
function M.load()
  if not loaded then
    local ok, result = pcall(install)
    if not ok then
      return nil, tostring(result)
    end
    loaded = result
  end
  return loaded
end

--- Highlights the current buffer with tree-sitter, if that is wanted and possible.
---@return boolean started
function M.start()
  if not (require('mie.settings').enabled('mie_treesitter') and M.load()) then
    return false
  end
  vim.treesitter.start(0, 'mie')
  return true
end

return M
