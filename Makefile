# Each target first makes its environment if that is missing. `make PYTHON=python3.12` chooses the
# interpreter, and rebuilds an environment that another one made.
BIN := .venv/bin
PIP := -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: offline test lint lab paper bench clean always

offline: .venv/ready
	$(BIN)/lexlib run

test: .venv/ready
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

lint: .venv/ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

lab: .venv/ready
	$(BIN)/jupyter lab --ServerApp.root_dir=. \
	  --LabApp.default_url=/lab/tree/notebooks/your_words.ipynb $(OPTIONS)

paper: .venv/encoders
	$(BIN)/lexlib fetch
	$(BIN)/lexlib run --profile paper
	$(BIN)/lexlib scoreboard

bench: .venv-bench/ready
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE .venv-bench/bin/python benchmarks/run.py $(CASES)
	.venv-bench/bin/lexlib scoreboard

clean: .venv/ready
	$(BIN)/lexlib cache --clear

.venv/ready: .venv/made-by pyproject.toml constraints.txt
	$(BIN)/python $(PIP) --editable '.[dask,supplement,test]'
	@touch $@

.venv/encoders: .venv/ready
	$(BIN)/python $(PIP) --editable '.[encoders]'
	@touch $@

.venv-bench/ready: .venv-bench/made-by pyproject.toml constraints.txt $(wildcard benchmarks/requirements*.txt)
	.venv-bench/bin/python $(PIP) --editable '.[vectors]' $(addprefix --requirement=,$(filter benchmarks/%,$^))
	@touch $@

# Prints the interpreter and the place of an environment, or else stops with one line of advice.
define SUITABLE
import os, platform, sys, sysconfig
found, system = platform.python_version(), (platform.system(), platform.machine().lower())
if not (3, 11) <= sys.version_info[:2] <= (3, 14):
    sys.exit("lexlib needs Python 3.11 to 3.14, not %s: install one, and run e.g. make PYTHON=python3.12" % found)
if platform.python_implementation() != "CPython" or sysconfig.get_config_var("Py_GIL_DISABLED"):
    sys.exit("lexlib needs the standard build of CPython: install it, and run e.g. make PYTHON=python3.12")
if sys.maxsize < 2**32 or system not in [("Linux", "x86_64"), ("Linux", "aarch64"), ("Darwin", "arm64")]:
    sys.exit("make cannot install lexlib on %s %s: run conda env create -f environment.yml" % system)
try:
    import ensurepip
except ImportError:
    sys.exit("Python %s lacks venv: install it (apt install python3-venv), or run make PYTHON=ANOTHER" % found)
print("%s %s %s" % (found, os.path.realpath(sys.base_prefix), os.getcwd()))
endef
export SUITABLE

# With no PYTHON, an environment keeps the interpreter that it has.
.venv/made-by .venv-bench/made-by: always
	@python='$(PYTHON)'; \
	for one in $(@D)/bin/python .venv/bin/python; do \
	  if [ -z "$$python" -a -x $$one ]; then python=$$one; fi; \
	done; \
	python=$${python:-python3}; \
	command -v "$$python" >/dev/null || { echo "There is no $$python: install Python 3.11 to 3.14, and run make PYTHON=ITS_PATH" >&2; exit 1; }; \
	now=$$("$$python" -c "$$SUITABLE") || exit 1; \
	if [ "$$now" != "$$(cat $@ 2>/dev/null)" ]; then \
	  if [ -f $@ -o ! -x $(@D)/bin/pip ] || [ "$$now" != "$$($(@D)/bin/python -c "$$SUITABLE" 2>&1)" ]; then \
	    echo "Making $(@D) with Python $${now%% *}"; \
	    base=$$("$$python" -c 'import os, sys; print(os.path.realpath(sys.executable))'); \
	    "$$base" -m venv --clear $(@D) || exit 1; \
	  fi; \
	  echo "$$now" > $@; \
	fi
