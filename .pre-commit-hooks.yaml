- id: mie-check
  name: mie-lsp check
  description: Report the mistakes in Mie files and in mie.toml.
  entry: mie-lsp check
  language: python
  files: (\.mie|(^|/)mie\.toml)$
  # One process uses all cores, and reports a mistake in mie.toml once.
  require_serial: true

- id: mie-fmt
  name: mie-lsp fmt
  description: Indent Mie files.
  entry: mie-lsp fmt
  language: python
  files: \.mie$
  require_serial: true
