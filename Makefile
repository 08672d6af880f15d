PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
# Three workers keep two cores busy, since tests often wait for a server.
# COVERAGE=1 also measures branch coverage, in subprocesses too.
PYTEST = $(BIN)/$(if $(COVERAGE),coverage run -m )pytest --numprocesses 3 --dist loadfile

.PHONY: install browser bytecode run test test-programs coverage check format demo bench docs lock

install: $(INSTALLED)

$(INSTALLED): pyproject.toml requirements-dev.lock
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Python 3.11 or later is needed: try make PYTHON=python3.13")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "$$(grep '^uv==' requirements-dev.lock)"
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements-dev.lock -e .
	$(BIN)/python -m compileall -q brain_fight core handler infra
	@touch $@

run: install
	$(BIN)/brain-fight-mcp --http $(ARGS)

# Without a browser the page tests are skipped, and say so.
browser: install
	@command -v chromium >/dev/null || command -v chromium-browser >/dev/null || $(BIN)/playwright install chromium || true

# Many tests start the server, which would compile every changed module each time if bytecode may not be written.
bytecode: install
	@$(BIN)/python -m compileall -q brain_fight core handler infra

test: bytecode
	$(PYTEST) -m 'not programs' $(ARGS)

# Chromium, SAM, the Lambda emulator, installs, the conformance suite, real clients, and servers that race or are killed.
test-programs: bytecode browser
	$(PYTEST) -m programs $(ARGS)

# The floors hold over every run with COVERAGE=1 since the last `make coverage`.
coverage: install
	$(BIN)/coverage combine --quiet
	$(BIN)/coverage report --fail-under=95
	$(BIN)/coverage report --fail-under=100 --include='core/*' --format=total

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/cfn-lint template.yaml

format: install
	$(BIN)/ruff check --fix --exit-zero --quiet .
	$(BIN)/ruff format .

demo: install
	@$(BIN)/python -m tests.demo

bench: install
	$(BIN)/python -m tests.bench $(ARGS)

docs: install
	$(BIN)/python -m tests.docs.reference

lock: install
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.lock
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate --extra dev -c requirements.lock pyproject.toml -o requirements-dev.lock

include infra/aws/aws.mk
