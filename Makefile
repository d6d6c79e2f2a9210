# Any Python from 3.10 to 3.13.
PYTHON ?= python3

BIN := .venv/bin
INSTALLED := .venv/.installed
PLUGIN := --include-package negation_parsing
QUICKSTART := runs/quickstart
LOCK := uv pip compile --quiet --universal --python-version 3.10 --no-header --no-annotate \
	--override requirements/overrides.txt --extra export setup.cfg requirements/training.in

.PHONY: install quickstart model test lint docs lock

install: $(INSTALLED)

# The lock is complete, and overrides AllenNLP's version caps, so pip must not resolve it again.
$(INSTALLED): requirements/lock.txt setup.cfg
	@$(PYTHON) -c 'import sys; sys.exit(None if (3, 10) <= sys.version_info[:2] <= (3, 13) else \
		"This needs Python 3.10 to 3.13; name one, as in: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --no-deps --requirement requirements/lock.txt
	$(BIN)/pip install --no-deps --no-build-isolation --editable .
	@# An editable install leaves out setup.cfg's data_files.
	mkdir -p .venv/nltk_data/tokenizers/punkt
	touch $@

quickstart: $(INSTALLED)
	$(BIN)/allennlp train training_configs/quickstart.jsonnet -s $(QUICKSTART) --force $(PLUGIN)
	$(BIN)/allennlp evaluate $(QUICKSTART)/model.tar.gz 'fixtures/sample#test' $(PLUGIN)
	@printf '\nA demonstration model marks {cue}, [scope] and <event>:\n\n'
	@$(BIN)/negation-parsing annotate $(QUICKSTART)/model.tar.gz fixtures/examples.txt --to marked

# It states its cost first, and goes on where it stopped. TEXT may name a folder of raw text.
model: $(INSTALLED)
	$(BIN)/negation-parsing build-model large runs $(if $(TEXT),--text $(TEXT))

test: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

docs: $(INSTALLED)
	$(BIN)/mkdocs build --strict

# Needs uv. The training lock is the part of the development lock that users install.
lock:
	$(LOCK) requirements/development.in --extra parquet --extra ray --extra spacy \
		--output-file requirements/lock.txt
	$(LOCK) --constraint requirements/lock.txt --output-file requirements/training.txt
	uv pip compile --quiet --python-version 3.11 --no-header --no-annotate requirements/peers.in \
		--output-file requirements/peers.txt
