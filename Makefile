CARGO ?= cargo
# The data packs of `make test-real`, which are not in this repository.
SHARED ?= $(or $(PLUMBLINE_SHARED),../shared)

# Tests that need a program which isn't installed are left out, by name. CI installs them all.
HAS_POSTGRES := $(shell command -v initdb || ls /usr/lib/postgresql/*/bin/initdb 2>/dev/null)
HAS_GRPCURL := $(shell command -v grpcurl)
HAS_JQ := $(shell command -v jq)
HAS_PYTHON := $(shell python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo yes)
CHROMIUM ?= $(shell command -v chromium || command -v chromium-browser || command -v google-chrome)
MISSING := $(strip $(if $(CHROMIUM),,chromium) $(if $(HAS_POSTGRES),,postgres) $(if $(HAS_GRPCURL),,grpcurl) \
	$(if $(HAS_JQ),,jq) $(if $(HAS_PYTHON),,python))
MISSING += $(foreach program,prometheus promtool,$(if $(shell command -v $(program)),,$(program)_))
MISSING := $(strip $(MISSING))

.PHONY: chaos
.PHONY: demo demo-heal test test-llama test-page test-real lint

demo:
	$(CARGO) run --locked -p plumbline -- up --ask "DEX volume by chain last month"

demo-heal:
	$(CARGO) build --locked -p plumbline
	deploy/demo/heal.sh $(or $(CARGO_TARGET_DIR),target)/debug/plumbline

test: web/node_modules tests/clients/node_modules $(if $(HAS_PYTHON),tests/clients/venv/ready)
	$(if $(MISSING),@echo "Leaving out the tests that need: $(MISSING)")
	npm --prefix web test
	rm -rf target/tmp
	$(CARGO) test --locked --workspace --no-fail-fast -- $(addprefix --skip ,$(MISSING))

# tests/page.rs runs this, with PLUMBLINE_URL and PLUMBLINE_HISTORY_URL naming the stacks that it has started.
test-page: web/node_modules
	CHROMIUM="$(CHROMIUM)" npm --prefix web run test:browser

test-real:
	PLUMBLINE_SHARED=$(abspath $(SHARED)) $(CARGO) test --locked --workspace --no-fail-fast -- --ignored --show-output --skip llama_server --skip make_chaos --skip writes_a_fixture

# Needs llama.cpp's llama-server on the PATH, and GGUF naming a chat model's file.
test-llama:
	PLUMBLINE_GGUF=$(abspath $(or $(GGUF),$(error Give GGUF=FILE))) $(CARGO) test --locked --workspace --lib -- --ignored llama_server

# SEED repeats a plan of faults. QUESTIONS is 1000 unless given.
chaos:
	SEED=$(SEED) QUESTIONS=$(QUESTIONS) $(CARGO) test --locked --workspace --test end_to_end -- --ignored --nocapture make_chaos

lint: web/node_modules
	npm --prefix web run lint
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --workspace --all-targets -- -D warnings
	buf lint
	buf breaking --against proto/released.binpb

.PHONY: fixture released-protos

# At a release: what `make lint` holds the protos to from then on.
released-protos:
	buf breaking --against proto/released.binpb
	buf build --exclude-source-info --output proto/released.binpb

# Has a released build write tests/stored/fixtures/NAME, which every later build must open.
fixture:
	PLUMBLINE_FIXTURE=$(or $(NAME),$(error Give NAME=format-N)) PLUMBLINE_FIXTURE_BY=$(abspath $(or $(BY),$(error Give BY=PROGRAM))) \
		$(CARGO) test --locked --workspace --test end_to_end -- --ignored writes_a_fixture

%/node_modules: %/package-lock.json
	npm --prefix $* ci --ignore-scripts --no-audit --no-fund
	touch $@

tests/clients/venv/ready: tests/clients/requirements.txt
	python3 -m venv --clear $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@
