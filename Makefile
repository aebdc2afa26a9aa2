PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
COMPILED := .tools/compiled
PACKAGING := .tools/packaging
# What `test-tools` tests. CI names $(COMPILED).
TESTED ?= $(VENV)
SOURCES := $(shell find server/mie_lsp grammar/queries schemas -name '*.json' -o -name '*.py' -o -name '*.toml' -o -name '*.scm')
BUILD_FILES := pyproject.toml setup.py grammar/src/parser.c grammar/bindings/python/binding.c
FUZZ_SECONDS ?= 400

.PHONY: examples dist test test-compiled test-dist test-install lint reference test-grammar test-tools test-long fuzz

examples: $(INSTALLED)
	$(BIN)/mie-lsp check --verify examples
	PATH="$(CURDIR)/$(BIN):$$PATH" lit -sv examples/lit examples/compiler/test

dist: $(PACKAGING)/.built
	rm -rf dist
	PATH="$(abspath $(PACKAGING))/bin:$$PATH" auditwheel repair --wheel-dir dist $(PACKAGING)/dist/*.whl
	cp $(PACKAGING)/dist/*.tar.gz dist
	$(PACKAGING)/bin/python -m pip install --quiet --disable-pip-version-check dist/*.whl
	$(PACKAGING)/bin/python scripts/bundle/build.py

test: $(INSTALLED)
	$(BIN)/pytest -q -n auto --dist worksteal -m 'not tools'

test-compiled: $(COMPILED)/.installed
	$(COMPILED)/bin/pytest -q -n auto --dist worksteal -m 'not tools'

test-dist: dist $(COMPILED)/.installed
	$(COMPILED)/bin/pytest -q tests/packaging -k 'wheel or bundle'
	cd editors/vscode && npm run test:bundled

# Installing from the sdist and from git compiles again each time, so CI leaves them out.
test-install: dist $(COMPILED)/.installed
	$(COMPILED)/bin/pytest -q tests/packaging

test-long: $(INSTALLED)
	$(BIN)/pytest -q tests/properties --hypothesis-profile=long

test-grammar:
	grammar/check

fuzz: $(INSTALLED)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check atheris
	for target in parser analysis dialect; do $(BIN)/python -m tests.fuzz $$target $(FUZZ_SECONDS) || exit; done

# The browser test comes first: it installs the Node packages that the highlighter test uses.
test-tools: $(TESTED)/.installed
	PATH="$(abspath $(TESTED))/bin:$$PATH" editors/vscode/check
	PATH="$(abspath $(TESTED))/bin:$$PATH" $(TESTED)/bin/pytest -q -m tools --ignore tests/packaging

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

reference: $(INSTALLED)
	$(BIN)/python scripts/reference.py

$(INSTALLED): $(BUILD_FILES)
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	$(BIN)/python -m compileall -q server
	touch $@

# The wheel is built from the sdist, which shows that the sdist lacks nothing.
$(PACKAGING)/.built: $(BUILD_FILES) MANIFEST.in $(SOURCES)
	$(PYTHON) -m venv --clear $(PACKAGING)
	$(PACKAGING)/bin/python -m pip install --quiet --disable-pip-version-check -r scripts/bundle/requirements.txt
	$(PACKAGING)/bin/python -m build --quiet --outdir $(PACKAGING)/dist
	touch $@

$(COMPILED)/.installed: $(PACKAGING)/.built
	$(PACKAGING)/bin/python -m venv --clear $(COMPILED)
	$(COMPILED)/bin/python -m pip install --quiet --disable-pip-version-check "$$(echo $(PACKAGING)/dist/*.whl)[dev]"
	touch $@
