"""Where the bundled `filecheck` starts. lit tests find it beside `mie-lsp`."""

import runpy

runpy.run_module("filecheck", run_name="__main__")
