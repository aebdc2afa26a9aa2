"""Text to ops and back: the type and op parsers, their cache, lowering and the printer."""
