if vim.fn.has('nvim-0.11') == 1 and require('mie.settings').enabled('mie_lsp') then
  vim.lsp.enable('mie')
  vim.api.nvim_create_autocmd('LspAttach', {
    group = vim.api.nvim_create_augroup('mie', {}),
    callback = function(event)
      if vim.lsp.get_client_by_id(event.data.client_id).name == 'mie' then
        require('mie.changes').show_lenses(event.buf)
        require('mie.completion').attach(event.data.client_id, event.buf)
      end
    end,
  })
  vim.api.nvim_create_autocmd({ 'BufEnter', 'BufWritePre' }, {
    group = 'mie',
    callback = function(event)
      if vim.bo[event.buf].filetype == 'mie' then
        require('mie.trust').restart_if_changed(event.buf)
      end
    end,
  })
end

vim.api.nvim_create_autocmd({ 'TextChanged', 'TextChangedI' }, {
  group = vim.api.nvim_create_augroup('mie.dap', {}),
  callback = function(event)
    if package.loaded.dap and vim.bo[event.buf].filetype == 'mie' then
      require('mie.dap').report_edit(event.buf)
    end
  end,
})
