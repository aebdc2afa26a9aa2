if vim.fn.has('nvim-0.11') == 1 and require('mie.settings').enabled('mie_lsp') then
  vim.lsp.enable('mie')
end
