# A front for CMake. docs/development.md describes the targets and their variables.
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
ROUNDS ?= 5
FUZZ_SECONDS ?= 20
# The system's Python is the one that apt's packages are for, whichever comes first on PATH.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
# Ubuntu 22.04's default gcc is too old, and scripts/setup.sh puts gcc-12 beside it.
GCC ?= $(shell [ "$$(gcc -dumpversion | cut -d. -f1)" -ge 12 ] && echo gcc || echo gcc-12)
ifeq ($(origin CC),default)
CC = $(GCC)
endif

# $(call configure,FOLDER,COMPILER,OPTIONS), $(call compile,FOLDER,TARGETS), $(call run_tests,FOLDER)
configure = CC="$(2)" cmake -S . -B $(1) -G Ninja --log-level=WARNING $(3)
compile = cmake --build $(1) -j $(JOBS) --target $(2)
run_tests = ctest --test-dir $(1) -j $(JOBS) --output-on-failure --no-tests=error
with_python = -DPOPULACE_PYTHON="$(CURDIR)/.venv/bin/python"
# $(call sources,PATTERNS): the files that git tracks or would offer to.
sources = $(wildcard $(shell git ls-files --cached --others --exclude-standard $(1)))

.NOTPARALLEL:
.PHONY: all demo install clean python wheel bench format reference \
        test test-page test-python-slow test-clang test-sanitize test-arm fuzz \
        werror werror-gcc werror-clang configure-clang \
        lint format-check docs-check tidy ruff mypy shellcheck tsc eslint

all: build/build.ninja
	$(call compile,build,populace populace_static populace_shared)

build/build.ninja:
	$(call configure,build,$(CC))

setup-%:
	@scripts/setup.sh $*

demo: setup-build all
	build/populace run virus_network --set num_agents=1000000 --set initial_outbreak_size=10000 \
	    --steps 300 --chart

install: all
	DESTDIR="$(DESTDIR)" cmake --install build --prefix "$(PREFIX)"

clean:
	rm -rf build build-gpu build-gpu.log

python: setup-build .venv/installed
	$(call configure,build,$(CC),$(with_python))
	$(call compile,build,python_package)

test: setup-test .venv/installed
	$(call configure,build,$(CC),-DPOPULACE_TESTS=ON $(with_python))
	$(call compile,build,all)
	$(call run_tests,build)
	$(MAKE) --no-print-directory test-page

test-page: setup-test web/node_modules/.installed build/build.ninja
	$(call compile,build,populace)
	npm --prefix web --silent test

test-python-slow: python wheel
	PYTHONPATH=build/python:. POPULACE_WHEEL="$$(realpath build/wheel/*.whl)" \
	    .venv/bin/python -m pytest -q -rs -p no:cacheprovider -m slow tests/python

# Only a wheel that has its licences reaches build/wheel/ itself.
wheel: setup-build .venv/installed
	@command -v dpkg-query >/dev/null || { echo "The licences of a wheel's libraries come from" \
	    "dpkg, so build it on Debian or Ubuntu. For this machine, use: pip install ." >&2; exit 1; }
	rm -rf build/wheel/*.whl build/wheel/plain build/wheel/repaired
	CC="$(CC)" CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) .venv/bin/pip wheel --no-deps \
	    --disable-pip-version-check --config-settings build-dir=build/wheel/cmake \
	    -w build/wheel/plain .
	PATH="$(CURDIR)/.venv/bin:$$PATH" auditwheel repair -w build/wheel/repaired \
	    build/wheel/plain/*.whl
	.venv/bin/python python/add_licenses.py build/wheel/repaired/*.whl \
	    build/wheel/cmake/web-packages build/wheel

werror: werror-gcc werror-clang

werror-gcc: setup-test
	$(call configure,build/gcc,$(GCC),-DPOPULACE_TESTS=ON -DPOPULACE_WERROR=ON)
	$(call compile,build/gcc,all)

configure-clang: setup-test
	$(call configure,build/clang,clang,-DPOPULACE_TESTS=ON -DPOPULACE_WERROR=ON)

werror-clang: configure-clang
	$(call compile,build/clang,all)

test-clang: werror-clang
	$(call run_tests,build/clang)

test-sanitize: setup-test
	$(call configure,build/sanitize,$(GCC),-DPOPULACE_TESTS=ON -DPOPULACE_SANITIZE=ON)
	$(call compile,build/sanitize,all)
	$(call run_tests,build/sanitize)

arm_tests = test_golden test_checkpoint test_maths test_threefry
test-arm: setup-arm build/arm/sysroot/unpacked
	$(call configure,build/arm,,--toolchain cmake/aarch64.cmake -DPOPULACE_TESTS=ON -DPOPULACE_WERROR=ON)
	$(call compile,build/arm,populace $(arm_tests))
	$(call run_tests,build/arm) -R "^($$(echo $(arm_tests) | tr ' ' '|'))$$"

build/arm/sysroot/unpacked: scripts/setup.sh scripts/arm-sysroot.sh
	scripts/arm-sysroot.sh $(@D) $$(scripts/setup.sh list-libraries)
	touch $@

fuzz: setup-test
	$(call configure,build/fuzz,clang,-DPOPULACE_TESTS=ON -DPOPULACE_SANITIZE=ON -DPOPULACE_FUZZ=ON)
	$(call compile,build/fuzz,fuzzers)
	set -e; cd build/fuzz; for name in $(basename $(notdir $(wildcard tests/fuzz/*.c))); do \
	    mkdir -p corpus/$$name; \
	    ./fuzz_$$name -max_total_time=$(FUZZ_SECONDS) -seed=1 -verbosity=0 -print_final_stats=1 \
	        corpus/$$name $$(find $(CURDIR)/tests/fuzz/seeds -type d -name $$name); \
	done

lint: format-check docs-check tidy ruff mypy shellcheck tsc eslint

format: setup-lint .venv/installed web/node_modules/.installed
	@clang-format -i $(call sources,'*.c' '*.h')
	.venv/bin/ruff format
	npm --prefix web --silent run format

format-check: setup-lint
	@clang-format --dry-run --Werror $(call sources,'*.c' '*.h')

reference: setup-python
	$(PYTHON) -B -m scripts.manual --write

docs-check: setup-python
	$(PYTHON) -B -m scripts.manual

# The broken models are wrong on purpose.
tidy: setup-lint configure-clang
	@scripts/tidy.sh build/clang $(JOBS) $(or $(FILES),$(call sources,'*.c' ':!tests/models/broken'))

ruff: .venv/installed
	.venv/bin/ruff check
	.venv/bin/ruff format --check

mypy: .venv/installed
	.venv/bin/mypy

shellcheck: setup-lint
	shellcheck .ci/run bench/gpu $(call sources,'*.sh')

tsc: web/node_modules/.installed
	npm --prefix web --silent run types

eslint: web/node_modules/.installed
	npm --prefix web --silent run lint

web/node_modules/.installed: web/package-lock.json | setup-build
	npm --prefix web ci --loglevel=error
	touch $@

.venv/installed: scripts/lint-requirements.txt python/requirements.txt | setup-python
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --disable-pip-version-check $(addprefix -r ,$^)
	touch $@

bench: setup-bench .venv/installed
	$(call configure,build/bench-gcc,$(GCC),$(with_python))
	$(call compile,build/bench-gcc,populace populace_shared python_package)
	$(call configure,build/bench-clang,clang)
	$(call compile,build/bench-clang,populace)
	CC="$(GCC)" $(PYTHON) -m bench --rounds $(ROUNDS) --only "$(ONLY)" $(BENCH_FLAGS) \
	    gcc=build/bench-gcc/populace clang=build/bench-clang/populace
