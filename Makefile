# Every target does its own set-up, inside this folder, and skips what is already done.

UV_VERSION := 0.14.0
UV := .cache/uv-$(UV_VERSION)/bin/uv
BIN := .venv/bin
DEMO_VOICES := en_US-john-medium
TEST_VOICES := $(DEMO_VOICES) en_US-kristin-medium en_US-bryce-medium
EVENED_OUT := tests/own_server/test_two_hosts.py tests/own_server/test_demo.py
CALLS := tests/calls tests/own_server
CONTRACT := tests/contract $(EVENED_OUT)
SIDE_BY_SIDE := --no-print-directory --jobs=3

# Where uv puts a Python of its own, if the system has none that we support.
export UV_PYTHON_INSTALL_DIR := $(CURDIR)/.cache/python
export UV_PYTHON_PREFERENCE := system

.PHONY: demo test install lint lock dialplans models build-tools test-tools
.PHONY: test-calls test-contract test-the-rest

demo: build-tools
	@$(MAKE) $(SIDE_BY_SIDE) .venv/.compiled models VOICES="$(DEMO_VOICES)"
	$(BIN)/turnbridge demo

test: test-tools
	@$(MAKE) $(SIDE_BY_SIDE) .venv/.compiled models .cache/asterisk .cache/seaweedfs \
	    VOICES="$(TEST_VOICES)"
	@$(MAKE) $(SIDE_BY_SIDE) --keep-going --output-sync test-calls test-contract test-the-rest

# Calls mostly wait, so the other tests run beside them, on the CPU time that they leave.
test-calls:
	$(BIN)/pytest -p no:cacheprovider $(CALLS) $(addprefix --ignore=,$(EVENED_OUT))

test-contract:
	$(BIN)/pytest -p no:cacheprovider $(CONTRACT)

test-the-rest:
	nice -n 19 $(BIN)/pytest $(addprefix --ignore=,$(CALLS) tests/contract)

install: build-tools
	@$(MAKE) $(SIDE_BY_SIDE) .venv/.compiled models

lint: .venv/.compiled
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict --package bridge

# Keeps the locked versions that still fit. `make lock UPGRADE=1` takes the newest.
lock: | $(UV)
	$(UV) pip compile pyproject.toml --group dev --universal --generate-hashes --quiet \
	    --python-version 3.11 --custom-compile-command "make lock" \
	    $(if $(UPGRADE),--upgrade) --output-file requirements.lock

dialplans: .venv/.libraries
	TURNBRIDGE_CONFIG= $(BIN)/turnbridge dialplan asterisk >dialplan/asterisk.conf
	TURNBRIDGE_CONFIG= $(BIN)/turnbridge dialplan freepbx >dialplan/freepbx.conf
	TURNBRIDGE_CONFIG= $(BIN)/turnbridge dialplan freeswitch >dialplan/freeswitch.xml
	TURNBRIDGE_CONFIG= $(BIN)/turnbridge dialplan fusionpbx >dialplan/fusionpbx.txt

# System packages come first and alone, since sudo may ask for a password.
build-tools:
	@scripts/apt-install.sh ca-certificates g++ python3-venv

test-tools: build-tools
	@scripts/apt-install.sh baresip-core chromium curl debian-archive-keyring iproute2 \
	    mmdebstrap openssl unzip zstd

$(UV): | build-tools
	@echo "==> Installing uv $(UV_VERSION)"
	@/usr/bin/python3 -m venv --clear $(@D)/..
	@$(@D)/pip install --quiet --disable-pip-version-check uv==$(UV_VERSION)

# All but llama-cpp-python, so that the models can be pulled while it compiles.
.venv/.libraries: requirements.lock pyproject.toml | $(UV)
	@echo "==> Installing Python libraries into .venv"
	@test -x $(BIN)/python || $(UV) venv --clear .venv
	@sed '/^llama-cpp-python==/,/# via/d' requirements.lock | \
	    $(UV) pip install --python .venv --no-deps --require-hashes --requirements -
	@$(UV) pip install --python .venv --no-deps --quiet --editable .
	@touch $@

# MAKEFLAGS would hold the compiler to our few jobs. LLaVA is for images.
.venv/.compiled: .venv/.libraries
	@echo "==> Installing llama-cpp-python (the first time, it compiles for about 5 minutes)"
	@MAKEFLAGS= CMAKE_ARGS="-DLLAVA_BUILD=OFF $$CMAKE_ARGS" \
	    $(UV) pip install --python .venv --require-hashes --requirements requirements.lock
	@touch $@

# No stamp: the models lie outside this folder, and pull knows whether they are intact.
models: .venv/.libraries
	@$(BIN)/turnbridge models pull $(addprefix --voice ,$(VOICES))

.cache/asterisk: | test-tools
	@scripts/unpack-asterisk.sh $@

.cache/seaweedfs: | test-tools
	@scripts/unpack-seaweedfs.sh $@
