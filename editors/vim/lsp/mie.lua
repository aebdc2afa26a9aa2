return {
  cmd = { 'mie-lsp', '--stdio' },
  filetypes = { 'mie' },
  root_markers = { 'mie.toml', '.git' },
  init_options = { changesView = true },
  before_init = require('mie.trust').before_init,
  commands = {
    ['mie.showChanges'] = function(command)
      vim.fn['mie#changes#ShowAt'](command.arguments[2] + 1)
    end,
  },
}
