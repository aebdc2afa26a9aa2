return {
  cmd = { 'mie-lsp', '--stdio' },
  filetypes = { 'mie' },
  root_markers = { 'mie.toml', '.git' },
}
