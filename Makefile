PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
FUZZ_SECONDS ?= 400

.PHONY: examples test test-compiled lint reference test-grammar test-tools test-long fuzz

examples: $(INSTALLED)
	$(BIN)/mie-lsp check --verify examples
	PATH="$(CURDIR)/$(BIN):$$PATH" lit -sv examples/lit

test: $(INSTALLED)
	$(BIN)/pytest -q -n auto --dist worksteal -m 'not tools'

test-compiled:
	$(PYTHON) -m venv --clear .tools/compiled
	.tools/compiled/bin/python -m pip install --quiet --disable-pip-version-check '.[test]'
	.tools/compiled/bin/pytest -q -n auto --dist worksteal -m 'not tools'

test-long: $(INSTALLED)
	$(BIN)/pytest -q tests/properties --hypothesis-profile=long

test-grammar:
	grammar/check

fuzz: $(INSTALLED)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check atheris
	for target in parser analysis dialect; do $(BIN)/python -m tests.fuzz $$target $(FUZZ_SECONDS) || exit; done

# The browser test comes first: it installs the Node packages that the highlighter test uses.
test-tools: $(INSTALLED)
	PATH="$(CURDIR)/$(BIN):$$PATH" editors/vscode/check
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/pytest -q -m tools

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

reference: $(INSTALLED)
	$(BIN)/python scripts/reference.py

$(INSTALLED): pyproject.toml setup.py grammar/src/parser.c grammar/bindings/python/binding.c
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python -m compileall -q server
	touch $@
