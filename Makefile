PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test tools tool-data benchmark

demo: .venv/installed
	mkdir -p demo
	$(BIN)/normeval-hf compare sample --language en -n snowball -n simplemma -n truncate:4
	$(BIN)/normeval-hf compare sample --language bn -n bangla-light -n bangla-light+repair \
		-o demo/report.json -o demo/report.html
	$(BIN)/normeval-hf show demo/report.json --normalizer bangla-light+repair -o demo/normalizer.json
	$(BIN)/normeval-hf apply demo/normalizer.json examples/sentences.csv -o demo/normalized.csv
	cat demo/normalized.csv

test: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/pytest --quiet --numprocesses 2

# The optional normalizers, and then the model and the dictionary that two of them download.
tools: .venv/installed
	$(PIP) spacy bkit gdown sklearn-crfsuite ftfy emoji
	$(PIP) --no-deps bnltk bnlp-toolkit

tool-data: tools
	$(BIN)/python -m spacy download en_core_web_sm
	$(BIN)/python -m nltk.downloader -d .venv/nltk_data wordnet

benchmark: .venv/installed
	$(PIP) normeval==0.1.4
	$(BIN)/python benchmarks/whole_runs.py
	$(BIN)/python benchmarks/speed.py

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(PIP) --editable ".[app,dask,test,dev]"
	touch $@
