"""Comparing IR by its structure.

    comparison = compare(before, after)   # two modules or chunks, or two ops, such as functions
    comparison.changes                    # each has .kind, .symbol, .message, .before, .after
    render(comparison, coloured)          # lines for a terminal; `as_json` is for one change
    line_up(comparison)                   # two texts whose plain line diff shows just the changes

Rows are those of the text that each side lies in.

`tree` takes each op without its form and names, and `order` sorts what has no order of its own.
`lockstep` pairs a function that has at most one edit, and `matching` any other. `compare` reports
what the pairs disagree on. Any pairing gives a correct list of changes, and a good one a short
list; finding the shortest is NP-hard.
"""
