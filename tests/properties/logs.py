"""Pass logs to start from, and edits that make and break banners and chatter."""

from hypothesis import strategies as st

from tests.properties.typing_session import TEXTS, DrawnEdit, after_edits, edits, rows, weighted

BANNERS = ["// -----// IR Dump After CSE (cse) //----- //\n", "; *** IR Dump Before DCE ***\n"]
CHATTER = ["Running a pass\n", "stats {\n", "}\n", "a.mie:3:1: note: \\\n", "   ^~~\n", "", ""]
_FUNCTIONS = [
    "func.func @caller(%a: i32) {\n\t%0 = func.call @gcd(%a, %a) : (i32, i32) -> i32\n"
    "\tfunc.call @main() : () -> ()\n\tfunc.return\n}\n",
    "func.func @gcd(%a: i32) {\n\tfunc.call @caller(%a) : (i32) -> ()\n\tfunc.return\n}\n",
]


@st.composite
def _logs(draw):
    """Most dumps repeat the one before, whole or with an edit."""
    source = draw(st.sampled_from(TEXTS))
    pieces = [draw(st.sampled_from(CHATTER))]
    for kind in draw(st.lists(st.sampled_from(["same", "edit", "part"]), min_size=1, max_size=3)):
        source = after_edits(source, [draw(edits)]) if kind == "edit" else source
        dump = draw(st.sampled_from(_FUNCTIONS)) if kind == "part" else source
        pieces += [draw(st.sampled_from(BANNERS)), dump, "\n", draw(st.sampled_from(CHATTER))]
    return "".join(pieces)


logs = _logs()
_new_lines = st.builds(DrawnEdit, rows, inserted=st.sampled_from(BANNERS + CHATTER + _FUNCTIONS))
log_edits = weighted({"any": 3, "log": 1}).flatmap({"any": edits, "log": _new_lines}.get)
