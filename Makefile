PYTHON ?= python3
BIN := .venv/bin
LOCK := requirements-dev.txt
READY := .venv/.ready

.PHONY: demo test lint bench generated lock setup

demo: setup
	$(BIN)/reportgen demo --out demo-report

test: setup
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: setup
	$(BIN)/python benchmarks/peers.py

generated: setup
	$(BIN)/python docs/generate.py
	$(BIN)/python docs/catalogues.py

lock: $(READY)
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-annotate \
		--custom-compile-command "make lock" --output-file $(LOCK) pyproject.toml

setup: $(READY)
	@$(BIN)/python .ci/system_libraries.py

# uv is several times faster than pip, which compiles bytecode unasked.
INSTALL = $(if $(shell uv --version 2>/dev/null),uv pip install --compile-bytecode --python $(BIN)/python,$(BIN)/python -m pip install)

$(READY): $(LOCK) setup.cfg pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("reportgen needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(INSTALL) --quiet --requirement $(LOCK) --editable .
	$(BIN)/python -m compileall -q reportgen
	touch $@
