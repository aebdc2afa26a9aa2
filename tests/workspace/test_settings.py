import json
import tomllib

import jsonschema
import pytest

from mie_lsp.base.diagnostics import CODES, Severity
from mie_lsp.workspace import settings
from mie_lsp.workspace.settings import Settings
from tests.support import ROOT

SCHEMA = json.loads((ROOT / "schemas/mie.schema.json").read_text())


def load(source):
    """The settings, which the schema must judge as the loader does."""
    data = tomllib.loads(source)
    loaded = Settings(data)
    assert jsonschema.Draft7Validator(SCHEMA).is_valid(data) == (not loaded.errors)
    return loaded


def test_the_schema_has_the_loaders_keys():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    properties = SCHEMA["properties"]
    assert tuple(properties) == settings.KEYS
    assert tuple(properties["format"]["properties"]) == settings.FORMAT_KEYS
    assert tuple(properties["compiler"]["properties"]) == settings.COMPILER_KEYS
    assert set(properties["diagnostics"]["properties"]) == set(CODES)
    assert SCHEMA["definitions"]["level"]["enum"] == list(settings.LEVELS)


@pytest.mark.parametrize(("value", "indent"), [('"tab"', "\t"), ("1", " "), ("16", " " * 16)])
def test_indentation(value, indent):
    assert load(f"format.indent = {value}").indent == indent


def test_severities():
    severities = load('[diagnostics]\narity = "off"\nlegacy-syntax = "error"').severities
    assert severities["arity"] is None
    assert severities["legacy-syntax"] is Severity.ERROR
    assert severities["unreachable-block"] is Severity.WARNING


@pytest.mark.parametrize(
    ("source", "key", "advice"),
    [
        ("dialect = []", "dialect", "did you mean `dialects`?"),
        (
            "zzz = 1",
            "zzz",
            "write `dialects`, `exclude`, `diagnostics`, `format`, `log` or `compiler`",
        ),
        ('dialects = "a.toml"', "dialects", 'a list of strings: `dialects = ["'),
        ('exclude = [""]', "exclude", '`exclude = ["build"]`'),
        ("exclude = [1]", "exclude", "a list of strings"),
        ("diagnostics = 1", "diagnostics", "write `[diagnostics]`"),
        ('diagnostics.arty = "off"', "diagnostics.arty", "did you mean `arity`?"),
        ('diagnostics.arity = "warn"', "diagnostics.arity", '`"warning"`, `"error"`, found `warn`'),
        ("diagnostics.arity = false", "diagnostics.arity", '`"off"`'),
        ("diagnostics.arity = []", "diagnostics.arity", '`"off"`'),
        ("[diagnostics]\nexclude = []", "diagnostics.exclude", "at the top of the file"),
        ('arity = "off"', "arity", "under `[diagnostics]`"),
        ("check = 'cc'", "check", "under `[compiler]`"),
        ("compiler = 'cc'", "compiler", "write `[compiler]`"),
        ("compiler.check = ' '", "compiler.check", "expected a command"),
        ("compiler.check = ['cc']", "compiler.check", "expected a string"),
        ("compiler.pipelines = ['cc']", "compiler.pipelines", "`[compiler.pipelines]`"),
        ("compiler.pipelines.O1 = ''", "compiler.pipelines.O1", "expected a command"),
        ("compiler.pattern = '(.*)'", "compiler.pattern", "the groups `line` and `message`"),
        ("compiler.pattern = '('", "compiler.pattern", "not a regular expression"),
        ("compiler.timeout = 0", "compiler.timeout", "seconds above 0"),
        ("compiler.timeout = true", "compiler.timeout", "seconds above 0"),
        ("indent = 2", "indent", "under `[format]`"),
        ("format.indent = 0", "format.indent", "from 1 to 16"),
        ("format.indent = 17", "format.indent", "from 1 to 16"),
        ("format.indent = true", "format.indent", '`"tab"`'),
        ("format.width = 1", "format.width", "write `indent`"),
        ('banner = "= {title}"', "banner", "under `[log]`"),
        ('log.banner = "=="', "log.banner", "one `{title}`"),
        ('log.banner = " {title} "', "log.banner", "some other text"),
        ('log.banner = "{title}: {title}"', "log.banner", "one `{title}`"),
        ('log.banner = "=\\n{title}"', "log.banner", "one line"),
    ],
)
def test_a_mistake_says_what_to_write(source, key, advice):
    [error] = load(source).errors
    assert ".".join(error.key) == key
    assert advice in error.message


def test_the_other_settings_apply_beside_mistakes():
    loaded = load('zzz = 1\nexclude = ["a"]\n[diagnostics]\narty = "off"\narity = "off"')
    assert (len(loaded.errors), loaded.exclude, loaded.severities["arity"]) == (2, ("a",), None)
