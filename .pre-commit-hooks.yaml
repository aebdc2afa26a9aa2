- id: mie-check
  name: mie-lsp check
  description: Report the mistakes in Mie files, mie.toml and dialect files.
  entry: mie-lsp check --changed
  language: python
  # A dialect file may have any name. `--changed` passes over the other TOML files.
  files: \.(mie|toml)$
  # One process uses all cores, and reports a mistake in mie.toml once.
  require_serial: true

- id: mie-fmt
  name: mie-lsp fmt
  description: Indent Mie files.
  entry: mie-lsp fmt
  language: python
  files: \.mie$
  require_serial: true
