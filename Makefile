# Any Python from 3.10 to 3.13.
PYTHON ?= python3

BIN := .venv/bin
INSTALLED := .venv/.installed
PLUGIN := --include-package negation_parsing
QUICKSTART := runs/quickstart

.PHONY: install quickstart model test lint lock

install: $(INSTALLED)

# The lock is complete, and overrides AllenNLP's version caps, so pip must not resolve it again.
$(INSTALLED): requirements/lock.txt setup.cfg
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 10) <= sys.version_info[:2] <= (3, 13) else \
		"This needs Python 3.10 to 3.13; name one, as in: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --no-deps --requirement requirements/lock.txt
	$(BIN)/pip install --no-deps --no-build-isolation --editable .
	touch $@

quickstart: $(INSTALLED)
	$(BIN)/allennlp train training_configs/quickstart.jsonnet -s $(QUICKSTART) --force $(PLUGIN)
	$(BIN)/allennlp evaluate $(QUICKSTART)/model.tar.gz 'fixtures/sample#test' $(PLUGIN)
	@printf '\nA demonstration model marks {cue}, [scope] and <event>:\n\n'
	@$(BIN)/negation-parsing annotate $(QUICKSTART)/model.tar.gz fixtures/examples.txt --to marked

# It states its cost first, and goes on where it stopped.
model: $(INSTALLED)
	@$(BIN)/python benchmarks/build_model.py --cost
	$(BIN)/pip install --quiet bllipparser==2021.11.7
	$(BIN)/python -c 'from negation_parsing.conversion import bllip; bllip.provide_model()'
	$(BIN)/python benchmarks/build_model.py

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# Needs uv.
lock:
	uv pip compile --quiet setup.cfg requirements/development.in --extra export --extra ray \
		--override requirements/overrides.txt --universal --python-version 3.10 \
		--no-header --no-annotate --output-file requirements/lock.txt
