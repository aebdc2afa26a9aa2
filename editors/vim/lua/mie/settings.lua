local M = {}

--- Whether an opt-out variable is unset or true. Vimscript's 0 is true in Lua, hence the two tests.
---@param name 'mie_lsp'|'mie_treesitter'
---@return boolean
function M.enabled(name)
  return vim.g[name] ~= false and vim.g[name] ~= 0
end

return M
