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
# Tests have `helm`, `helm_kube` or `compose` in their names if they need these.
MISSING += $(if $(shell command -v helm),,helm) $(if $(shell command -v docker-compose),,compose) \
	$(if $(and $(shell command -v kube-apiserver),$(shell command -v etcd)),,helm_kube)
MISSING += $(if $(shell unshare --map-root-user --mount echo yes 2>/dev/null),,unshare)
MISSING := $(strip $(MISSING))

.PHONY: bench-planner chaos demo demo-heal dist fixture generate hooks image lint lint-without-clippy released-protos test test-llama test-long test-ollama test-page test-quick test-real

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

# The tests of the page and of every crate that need no server. tests/quick.sh leaves out those that ask for one.
test-quick: web/node_modules
	npm --prefix web test
	$(CARGO) test --locked --workspace --lib --test links --no-fail-fast --quiet \
		--config 'target."cfg(all())".runner = ["$(CURDIR)/tests/quick.sh"]'

# The tests that would take `make test` past half an hour from cold.
test-long:
	$(CARGO) test --locked --workspace --lib --test end_to_end --no-fail-fast -- --ignored lengthy_ $(addprefix --skip ,$(MISSING))

# tests/page.rs runs this, with variables that name the stacks that it has started and their OIDC provider.
test-page: web/node_modules
	CHROMIUM="$(CHROMIUM)" npm --prefix web run test:browser

test-real: tests/clients/venv/ready
	PLUMBLINE_SHARED=$(abspath $(SHARED)) $(CARGO) test --locked --workspace --no-fail-fast -- --ignored --show-output --skip lengthy_ --skip llama_server --skip real_ollama --skip make_chaos --skip make_bench_planner --skip writes_a_fixture

# Needs llama.cpp's llama-server on the PATH, and GGUF naming a chat model's file.
test-llama:
	PLUMBLINE_GGUF=$(abspath $(or $(GGUF),$(error Give GGUF=FILE))) $(CARGO) test --locked --workspace --lib -- --ignored llama_server

# METRICFLOW_PYTHON, if given, is a Python that has MetricFlow, whose SQL is then timed too.
bench-planner:
	METRICFLOW_PYTHON=$(METRICFLOW_PYTHON) $(CARGO) test --locked --workspace --lib -- --ignored --nocapture make_bench_planner

# MODEL is a GGUF file or a folder of safetensors.
test-ollama:
	PLUMBLINE_OLLAMA_MODEL=$(abspath $(or $(MODEL),$(error Give MODEL=PATH))) $(CARGO) test --locked --workspace --lib -- --ignored real_ollama

# SEED repeats a plan of faults. QUESTIONS is 1000 unless given.
chaos:
	SEED=$(SEED) QUESTIONS=$(QUESTIONS) $(CARGO) test --locked --workspace --test end_to_end -- --ignored --nocapture --test-threads 1 make_chaos

# Rewrites the configuration reference's tables and the chart's rules for variables, from the settings structs.
generate:
	GENERATE=1 $(CARGO) test --locked --workspace --test end_to_end -- deploy::generated

lint: lint-without-clippy
	$(CARGO) clippy --locked --workspace --all-targets -- -D warnings

lint-without-clippy: web/node_modules
	npm --prefix web run lint
	$(CARGO) fmt --all --check
	buf lint
	buf breaking --against proto/released.binpb
	helm lint --quiet --strict helm/plumbline

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
COMMIT = $(shell git rev-parse HEAD)
IMAGE ?= plumbline
DIST ?= dist
ARCHIVE = plumbline-$(VERSION)-$(shell rustc --print host-tuple)

# The program with its manual and deployment files, the chart, and their checksums. BINARY=FILE packs that build instead.
dist:
	$(if $(BINARY),,$(CARGO) build --locked --release -p plumbline)
	rm -rf "$(DIST)/$(ARCHIVE)"
	mkdir -p "$(DIST)/$(ARCHIVE)"
	git archive HEAD README.md CHANGELOG.md docs deploy helm | tar -x -C "$(DIST)/$(ARCHIVE)"
	install -m 755 "$(or $(BINARY),$(or $(CARGO_TARGET_DIR),target)/release/plumbline)" "$(DIST)/$(ARCHIVE)/plumbline"
	"$(DIST)/$(ARCHIVE)/plumbline" context check context-repo
	helm package "$(DIST)/$(ARCHIVE)/helm/plumbline" --version $(VERSION) --app-version $(VERSION) --destination "$(DIST)"
	tar -czf "$(DIST)/$(ARCHIVE).tar.gz" -C "$(DIST)" $(ARCHIVE)
	rm -r "$(DIST)/$(ARCHIVE)"
	cd "$(DIST)" && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) $(ARCHIVE).tar.gz plumbline-$(VERSION).tgz > SHA256SUMS

image:
	docker build --file deploy/Dockerfile --build-arg PLUMBLINE_BUILD_COMMIT=$(COMMIT) --tag $(IMAGE):$(VERSION) --tag $(IMAGE):$(COMMIT) .

hooks:
	git config core.hooksPath .githooks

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
