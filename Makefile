PYTHON ?= python3
BIN := .venv/bin
# Each worker takes a file at a time, in the order that tests/python/conftest.py gives them.
PYTEST := $(BIN)/pytest -n auto --dist loadfile --no-loadscope-reorder
export DO_NOT_TRACK := 1

.PHONY: demo test test-slow test-all lint bench checksums

demo: .venv/has-dashboards  ## Generate sample files and build every mart from them
	@$(BIN)/filemart demo

test: .venv/has-test  ## The everyday tests
	$(PYTEST) -m "not slow"

test-slow: .venv/has-dev  ## All the others; CONTRIBUTING.md lists the servers they need
	$(PYTEST) -m slow --durations 60

test-all: .venv/has-dev  ## Both kinds in one run, which builds each shared home once
	$(PYTEST) --durations 60

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	mkdir -p .venv/lint/warehouse
	FILEMART_HOME=.venv/lint $(BIN)/sqlfluff lint models tests/data

bench: .venv/has-dev  ## Every speed ratio and memory figure of docs/performance.md
	$(BIN)/python -m benchmarks

checksums: .venv/has-test  ## After a change to a shipped model or macro
	$(BIN)/python -c "from filemart.build import checksums; checksums.renew()"

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[$*]"
	@touch $@
