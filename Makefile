first_working = $(firstword $(foreach name,$(1),$(shell $(name) -c "print('$(name)')" 2>/dev/null)))
PYTHON ?= $(call first_working,python3.14 python3.15 python3)
VENV ?= .venv
BIN := $(VENV)/bin
# Two workers with two threads each: idle threads must sleep, not spin. Tests start many
# processes, which would each compile the package anew without bytecode.
PYTEST := OMP_WAIT_POLICY=passive PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest --numprocesses 2 --dist worksteal
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run setup test lint reproduce bench docs test-install

run: $(VENV)/.run
	$(BIN)/python -m runner $(ARGS)

setup: $(VENV)/.dev

test: $(VENV)/.dev
	$(PYTEST) $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p runner
	$(BIN)/lint-imports

reproduce: $(VENV)/.run
	$(BIN)/python -m runner reproduce $(ARGS)

bench: $(VENV)/.bench $(VENV)/gensim/.ready
	GENSIM_PYTHON=$(VENV)/gensim/bin/python $(BIN)/python -m benchmarks $(ARGS)

docs: $(VENV)/.run
	$(BIN)/python -m docs.tables

test-install: $(VENV)/.dev
	bash .ci/check-installs $(BIN)/python

$(VENV)/.run: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	$(BIN)/python -m runner install-dgl
	touch $@

# Ray's launcher asks for an old cloudpickle, which it can do without and submitit cannot use.
$(VENV)/.dev: $(VENV)/.run
	$(INSTALL) --editable ".[dev]"
	if $(BIN)/python -c "import ray" 2>/dev/null; then $(INSTALL) --no-deps hydra-ray-launcher; fi
	touch $@

$(VENV)/.bench: $(VENV)/.run
	$(INSTALL) --editable ".[bench]"
	touch $@

# gensim has no build for Python 3.14, and PecanPy needs NumPy 1, which has none after 3.12.
$(VENV)/gensim/.ready: | $(VENV)/.run
	$(or $(call first_working,python3.12 python3.11),python3.12) -m venv $(@D)
	$(@D)/bin/python -m pip install --quiet pecanpy==2.0.9 gensim==4.4.0 numpy==1.26.4
	touch $@
