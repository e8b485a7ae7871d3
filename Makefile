PYTHON ?= python3
BIN := .venv/bin
# EXTRAS=cuda or EXTRAS=tpu installs JAX for that hardware.
EXTRAS ?=
# The tests start dozens of processes, each of which would compile the source again.
unexport PYTHONDONTWRITEBYTECODE
INSTALLED := .venv/.installed$(EXTRAS)

.PHONY: run test quick lint pytest install gpu-wheels

run: install
	$(BIN)/python -m launch.train --config=paft

test: .venv/.dev
	$(MAKE) --jobs=2 lint pytest

quick: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pytest --numprocesses=2 -m "not slow" tests/api tests/sandbox tests/eval

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Files run in their own order: sorted by number of tests, the slowest would come last.
pytest: .venv/.dev
	$(BIN)/pytest --numprocesses=2 --dist=loadfile --no-loadscope-reorder

install: $(INSTALLED)

# For `python3 -m benchmarks.gpu_offline`, on a Linux machine with a GPU and no network.
GPU_PYTHON ?= 3.12
gpu-wheels:
	rm -rf .wheels
	$(PYTHON) -m pip download --quiet --no-deps --only-binary=:all: --dest=.wheels \
		--python-version=$(GPU_PYTHON) $(patsubst %,--platform=manylinux%_x86_64,_2_28 _2_27 2014) \
		--requirement=benchmarks/gpu-wheels.txt

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(INSTALLED): pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[train$(EXTRAS:%=,%)]'
	touch $@

# The tests need only parts of these: Qwen's chat templates and vocabulary, and BFCL's data and checker.
.venv/.dev: pyproject.toml Makefile | $(BIN)/python
	$(BIN)/python -m pip install --quiet -e '.[dev]'
	$(BIN)/python -m pip install --quiet --no-deps trl==1.20.0 qwen-agent==0.0.34 bfcl-eval==2026.3.23
	touch $@ .venv/.installed
