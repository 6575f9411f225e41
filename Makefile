PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
INSTALLED := .venv/installed

.PHONY: install demo test lint

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	PYTHONWARNINGS=ignore "$(BIN)/python" -m pip install --quiet -c constraints.txt -e ".[dev]"
	touch $@

demo: install
	rm -rf .demo
	PATH="$(BIN):$$PATH" bash scripts/demo.sh .demo

test: install
	"$(BIN)/python" -m pytest --numprocesses auto --dist worksteal

lint: install
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
