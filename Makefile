PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test chromium

demo: .venv/installed
	$(BIN)/kbgraph demo

test: .venv/installed chromium
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/pytest

# tests/browser drives the Chromium that CHROMIUM names, or else `chromium` on the PATH.
chromium:
	@if command -v "$${CHROMIUM:-chromium}" > /dev/null; then :; \
	elif [ -z "$$CHROMIUM" ] && [ "$$(id -u)" = 0 ] && command -v apt-get > /dev/null; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium; \
	else \
		echo "The tests need Chromium. Install it (Debian: sudo apt-get install chromium)," >&2; \
		echo "or set CHROMIUM to the path of Chromium or Chrome." >&2; \
		exit 1; \
	fi

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '.[dev]'
	touch $@
