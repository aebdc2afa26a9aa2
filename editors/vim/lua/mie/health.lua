-- :checkhealth mie

local settings = require('mie.settings')

local M = {}

local function check_server()
  vim.health.start('Language server')
  local path = vim.fn.exepath('mie-lsp')
  if path == '' then
    vim.health.error('mie-lsp is not on PATH', 'See :help mie-install')
    return
  end
  local ok, result = pcall(function()
    return vim.system({ path, '--version' }, { text = true }):wait(10000)
  end)
  if not ok or result.code ~= 0 then
    vim.health.error(path .. ' does not run', ok and result.stderr or result)
    return
  end
  vim.health.ok(('%s (%s)'):format(vim.trim(result.stdout), path))
  if settings.enabled('mie_lsp') then
    vim.health.info(('Running clients: %d'):format(#vim.lsp.get_clients({ name = 'mie' })))
  else
    vim.health.info('The client is turned off by g:mie_lsp')
  end
end

local function check_treesitter()
  vim.health.start('Tree-sitter')
  if not settings.enabled('mie_treesitter') then
    vim.health.info('Turned off by g:mie_treesitter')
    return
  end
  local paths, problem = require('mie.treesitter').load()
  if paths then
    vim.health.ok('Parser: ' .. paths.parser)
    vim.health.ok('Queries: ' .. paths.queries)
  else
    vim.health.warn('The syntax file highlights instead: ' .. problem)
  end
end

function M.check()
  if vim.fn.has('nvim-0.11') == 0 then
    vim.health.warn('The language client and tree-sitter need Neovim 0.11 or later')
    return
  end
  check_server()
  check_treesitter()
end

return M
