"""Small projects on the disk, for tests of settings and dialect files."""

TOY = """\
name = "toy"

[ops.scale]
summary = "Scale a number."
operands = { input = "f32" }
results = { output = "type(input)" }
format = "$input `:` type($input)"
"""
USES_TOY = "%a = arith.constant 1.0 : f32\n%b = toy.scale %a : f32\n"
NAMES_TOY = 'dialects = ["dialects/*.toml"]\n'


def write(root, files):
    """`files` maps paths under `root` to text or bytes. Line endings are kept."""
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root
