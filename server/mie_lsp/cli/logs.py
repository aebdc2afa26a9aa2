"""Where the log goes, in a form that a worker process can be given."""

from __future__ import annotations

import logging
from typing import NamedTuple


class LogSettings(NamedTuple):
    file: str | None
    """None for standard error."""
    level: str

    @classmethod
    def current(cls) -> LogSettings:
        root = logging.getLogger()
        files = (h.baseFilename for h in root.handlers if isinstance(h, logging.FileHandler))
        return cls(next(files, None), logging.getLevelName(root.level))

    def apply(self) -> None:
        """Raises `OSError`. It does nothing in a process that logs already, as a fork does."""
        logging.basicConfig(
            filename=self.file,
            level=self.level,
            format="%(asctime)s %(levelname)s %(name)s: %(message)s",
        )
