# A thin wrapper: make the local toolchain, then hand over to CMake.
TOOLCHAIN ?= $(CURDIR)/.toolchain
BUILD_DIR ?= build
BUILD_TYPE ?= Release
PREFIX ?= $(HOME)/.local
JOBS ?= $(shell nproc)
FUZZ_SECONDS ?= 60

PLATFORM := linux-$(patsubst x86_64,64,$(shell uname -m))
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)
CUPTI_HEADERS = $(wildcard $(1)/include/cupti.h $(1)/extras/CUPTI/include/cupti.h)
NVCC_ROOT := $(patsubst %/bin/nvcc,%,$(realpath $(shell command -v nvcc)))
SYSTEM_CUDA := $(firstword $(foreach root,$(CUDA_HOME) $(CUDA_PATH) $(NVCC_ROOT) /usr/local/cuda,\
  $(if $(call CUPTI_HEADERS,$(root)),$(root))))
CUDA_ROOT ?= $(or $(SYSTEM_CUDA),$(TOOLCHAIN)/cuda)

# An environment is made again when its file's text changes, not its date.
READY = $(TOOLCHAIN)/$(1)/.ready-$(firstword $(shell cksum environments/$(1).yml))
CXX_READY := $(call READY,cxx)
WEB_READY := $(call READY,web)
CUDA_READY := $(call READY,cuda)
TOOLS_READY := $(call READY,tools)
LINT_READY := $(call READY,lint)
PYTHON_READY := $(call READY,python)
PACKAGE_READY := $(call READY,package)
ENVIRONMENTS := $(CXX_READY) $(WEB_READY) $(if $(filter $(TOOLCHAIN)/cuda,$(CUDA_ROOT)),$(CUDA_READY))
CUDA_TOOLS := $(wildcard $(CUDA_ROOT)/bin/nvdisasm $(CUDA_ROOT)/compute-sanitizer/include)
ENVIRONMENTS += $(if $(word 2,$(CUDA_TOOLS)),,$(TOOLS_READY))

export PATH := $(TOOLCHAIN)/cxx/bin:$(TOOLCHAIN)/web/bin:$(PATH)
# What make runs uses the toolkit of the build, even where the shell names another.
export CUDA_HOME := $(CUDA_ROOT)
export CCACHE_BASEDIR := $(CURDIR)
export CCACHE_SLOPPINESS := pch_defines,time_macros,include_file_mtime,include_file_ctime

CONFIGURE = cmake -S . -G Ninja -Wno-author -DCMAKE_PREFIX_PATH=$(TOOLCHAIN)/cxx \
  -DCMAKE_CXX_COMPILER=$(TOOLCHAIN)/cxx/bin/g++ -DCUDAToolkit_ROOT=$(CUDA_ROOT) \
  -DCUDA_TOOLS_ROOT=$(TOOLCHAIN)/tools -DPYTHON_ROOT=$(TOOLCHAIN)/python

.PHONY: build run test configure targets asan tsan fuzz lint format install package clean

build: configure
	cmake --build $(BUILD_DIR) -j $(JOBS) --target counterbook

run: build
	$(BUILD_DIR)/bin/counterbook serve $(ARGS)

test: configure $(PYTHON_READY)
	cmake --build $(BUILD_DIR) -j $(JOBS) --target $(or $(TARGETS),all)
	ctest --test-dir $(BUILD_DIR) -j $(JOBS) --output-on-failure --no-tests=error $(ARGS)

# Builds only some targets, as in `make targets TARGETS=catalog_tests`.
targets: configure
	cmake --build $(BUILD_DIR) -j $(JOBS) --target $(TARGETS)

# Reports go to files, because no test reads all that servers and workers print.
asan: SANITIZERS := address,undefined
tsan: SANITIZERS := thread
tsan: TARGETS ?= profiler_tests server_tests stand_in_driver stand_in_cupti
tsan: ARGS ?= -R '^(agent|profiler|server): '
asan tsan: export ASAN_OPTIONS = log_path=$(CURDIR)/build-$@/reports/report:malloc_context_size=8
asan tsan fuzz: export LSAN_OPTIONS = suppressions=$(CURDIR)/tests/support/leaks.txt:print_suppressions=0
asan tsan: export UBSAN_OPTIONS = $(ASAN_OPTIONS):print_stacktrace=1
asan tsan: export TSAN_OPTIONS = $(ASAN_OPTIONS)
asan tsan: export PAGE_TIMEOUT_MS = 300000
asan tsan:
	rm -rf build-$@/reports && mkdir -p build-$@/reports
	$(MAKE) test BUILD_DIR=build-$@ BUILD_TYPE=None CMAKE_ARGS=-DSANITIZERS=$(SANITIZERS) \
	  TARGETS="$(TARGETS)" ARGS="$(ARGS)"
	! grep -r . build-$@/reports

configure: $(BUILD_DIR)/build.ninja

$(BUILD_DIR)/build.ninja: Makefile $(ENVIRONMENTS)
	$(CONFIGURE) -B $(BUILD_DIR) -DCMAKE_BUILD_TYPE=$(BUILD_TYPE) -DCMAKE_LINKER_TYPE=MOLD \
	  -DCMAKE_CXX_COMPILER_LAUNCHER=ccache $(CMAKE_ARGS)

# FILES limits it to some C++ files. clang-tidy cannot read GCC's precompiled header.
lint: $(ENVIRONMENTS) $(LINT_READY)
	$(CONFIGURE) -B build-lint -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON --log-level=WARNING
	PATH=$(TOOLCHAIN)/lint/bin:$$PATH JOBS=$(JOBS) scripts/lint build-lint $(FILES)

format: $(LINT_READY)
	$(TOOLCHAIN)/lint/bin/clang-format -i \
	  $(or $(FILES),$$(git ls-files -co --exclude-standard '*.cpp' '*.hpp' '*.cu' '*.cuh'))
	$(TOOLCHAIN)/lint/bin/ruff format --quiet

# Runs each of tests/fuzz, or those in FUZZERS. libFuzzer needs clang, here on GCC's libraries.
fuzz: GCC = $(TOOLCHAIN)/cxx/bin/g++
fuzz: $(ENVIRONMENTS) $(LINT_READY)
	$(CONFIGURE) -B build-fuzz --log-level=WARNING -DCMAKE_LINKER_TYPE=MOLD -DFUZZ_SECONDS=$(FUZZ_SECONDS) \
	  -DCMAKE_CXX_COMPILER=$(TOOLCHAIN)/lint/bin/clang++-22 -DCMAKE_CXX_FLAGS="-g1 \
	  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS \
	  --gcc-install-dir=$$(dirname $$($(GCC) -print-libgcc-file-name)) --sysroot=$$($(GCC) -print-sysroot)"
	cmake --build build-fuzz -j $(JOBS) --target $(or $(FUZZERS:%=fuzz_%),fuzz)

install: build
	cmake --install $(BUILD_DIR) --strip --prefix $(PREFIX)

package: build $(PYTHON_READY) $(PACKAGE_READY)
	rm -rf dist
	cpack --config $(BUILD_DIR)/CPackConfig.cmake -B dist
	wheel=$$($(TOOLCHAIN)/python/bin/python python/build_backend.py dist/_CPack_Packages/*/TGZ/*/ $(CURDIR)/dist) && \
	  WHEEL=$$wheel VERSION=$$(basename "$$wheel" | cut -d- -f2) $(TOOLCHAIN)/package/bin/rattler-build \
	  build --recipe python/recipe.yaml --output-dir dist/conda --no-include-recipe
	rm -rf dist/_CPack_Packages

clean:
	rm -rf $(BUILD_DIR) build-*/ dist

$(CXX_READY) $(WEB_READY) $(CUDA_READY) $(TOOLS_READY) $(LINT_READY) $(PYTHON_READY) $(PACKAGE_READY):
	@test -n "$(CONDA)" || { echo "counterbook needs micromamba, mamba or conda on PATH to fetch its\
	 compiler and libraries. Install micromamba (no root needed):\
	 https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html" >&2; exit 1; }
	rm -rf $(@D)
	mkdir -p $(TOOLCHAIN)
	sed 's/PLATFORM/$(PLATFORM)/' environments/$(notdir $(@D)).yml > $(@D).yml
	$(CONDA) env create --yes --quiet --prefix $(@D) --file $(@D).yml
	touch $@
