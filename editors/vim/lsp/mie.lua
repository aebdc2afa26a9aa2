return {
  cmd = { 'mie-lsp', '--stdio' },
  filetypes = { 'mie' },
  root_markers = { 'mie.toml', '.git' },
  init_options = { blameView = true, changesView = true },
  before_init = require('mie.trust').before_init,
  handlers = {
    ['mie/output'] = function(_, params)
      vim.fn['mie#output#Fill'](params.uri, params.text)
    end,
  },
  commands = {
    ['mie.blame'] = function()
      vim.fn['mie#blame#Start']()
    end,
    ['mie.showChanges'] = function(command)
      vim.fn['mie#changes#ShowAt'](command.arguments[2] + 1)
    end,
  },
}
