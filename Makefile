PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
INSTALLED_DEV := .venv/.installed-dev

.PHONY: serve build test lint format examples benchmark

serve: $(INSTALLED)
	$(BIN)/registry-site serve

build: $(INSTALLED)
	$(BIN)/registry-site build

test: $(INSTALLED_DEV)
	$(BIN)/pytest -n auto -ra

lint: $(INSTALLED_DEV)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	biome ci --error-on-warnings
	$(BIN)/registry-site schemas --check

format: $(INSTALLED_DEV)
	$(BIN)/ruff format
	$(BIN)/ruff check --fix
	biome check --write

examples: $(INSTALLED_DEV)
	$(BIN)/python tests/console_examples.py

benchmark: $(INSTALLED_DEV)
	$(BIN)/python benchmarks/build_speed.py
	$(BIN)/python benchmarks/contributing_speed.py
	$(BIN)/python benchmarks/finder_speed.py

$(BIN)/python:
	$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

$(INSTALLED): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(INSTALLED_DEV): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(INSTALLED)
