"""Where the bundled `filecheck` starts. lit tests find it beside `mie-lsp`."""

import sys

from filecheck.main import main

sys.exit(main())
