"""Comparing IR by its structure.

    comparison = compare(before, after)   # two modules or chunks, or two ops, such as functions
    comparison.changes                    # each has .kind, .symbol, .message, .before, .after
    render(comparison, coloured)          # lines for a terminal; `as_json` is for one change
    line_up(comparison)                   # two texts whose plain line diff shows just the changes

Rows are those of the text that each side lies in.
"""
