.PHONY: build test test-python demo bench install dist lint generate clean

PREFIX ?= /usr/local
COMMANDS = ./client/cmd/furrow ./server/cmd/furrowd ./plugins/cmd/furrow-classifier
# The stock plugins are one program. As links to one file they share its memory.
LINK_PLUGINS = ln -f furrow-classifier furrow-extractor && ln -f furrow-classifier furrow-scorer
PROGRAMS = $(addprefix bin/,furrow furrowd furrow-extractor furrow-classifier furrow-scorer)
DIST ?= dist
# What the archive holds beside the programs: the manual, and all that it links to.
PACKED = README.md LICENSE docs proto client/examples client/python plugins/examples plugins/sdk \
	plugins/internal/dates/LICENSE-CLDR plugins/internal/topic/builtin server/internal/store/migrations
LEFT_OUT = $(addprefix --exclude=,'*.pb.go' '*_pb2*' '*_test.go' '*.binpb' tests testdata __pycache__)
PAGE = server/internal/dashboard/ui/static
PYTHON ?= python3
VENV = .cache/venv
PYPROJECT = client/python/pyproject.toml
# go.mod keeps this out of ./..., so that `go install ./...` leaves it out.
TESTPLUGIN = ./plugins/internal/testplugin

build:
	go build -o bin/ $(COMMANDS)
	cd bin && $(LINK_PLUGINS)

# Property tests draw the same cases on every run. RAPID_SEED=0 draws new ones.
export RAPID_SEED ?= 1

# The end-to-end tests build programs that the test cache knows nothing of, hence -count=1.
# TESTFLAGS=-race puts the race detector into those programs too.
test:
	go test $(TESTFLAGS) -count=1 -timeout 45m ./...

# Installing the package generates its stubs, which mypy needs too.
test-python: build
	$(PYTHON) -m venv --clear $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check './client/python[test]'
	$(VENV)/bin/mypy --config-file $(PYPROJECT) --cache-dir /dev/null client/python/src plugins/examples/python
	$(VENV)/bin/pytest client/python

demo: build
	bin/furrow demo

# One package at a time, so that they do not measure each other.
bench:
	go test -p 1 -run '^$$' -bench . -timeout 60m ./...

install: build
	install -d "$(DESTDIR)$(PREFIX)/bin"
	install $(PROGRAMS) "$(DESTDIR)$(PREFIX)/bin"
	cd "$(DESTDIR)$(PREFIX)/bin" && $(LINK_PLUGINS)

dist: build
	set -e; name=furrow-$$(bin/furrow version | sed -n 's/^furrow //p')-$$(go env GOOS)-$$(go env GOARCH); \
	mkdir -p "$(DIST)/$$name"; cp $(PROGRAMS) "$(DIST)/$$name"; \
	tar -cf "$(DIST)/$$name.tar" $(LEFT_OUT) $(PACKED); cd "$(DIST)"; tar -xf $$name.tar -C $$name; rm $$name.tar; \
	(cd $$name && $(LINK_PLUGINS)); tar -czf $$name.tar.gz $$name; rm -r $$name; \
	$$(command -v sha256sum || echo shasum -a 256) furrow-*.tar.gz > SHA256SUMS

# A cache that checkouts share names files of another checkout, and the exclusions then miss.
export GOLANGCI_LINT_CACHE ?= $(CURDIR)/.cache/golangci-lint

# proto/released.binpb holds the protos of the last release: `buf build --exclude-source-info -o proto/released.binpb`.
lint:
	go vet ./... $(TESTPLUGIN)
	golangci-lint run ./... $(TESTPLUGIN)
	buf lint
	buf breaking --against proto/released.binpb
	buf format --diff --exit-code
	biome lint --error-on-warnings $(PAGE)
	tsc --noEmit --allowJs --checkJs --strict --target esnext --module esnext --moduleResolution bundler $(PAGE)/*.js
	ruff check --no-cache --config $(PYPROJECT) client/python plugins/examples/python
	ruff format --no-cache --config $(PYPROJECT) --diff client/python plugins/examples/python
	shellcheck .ci/run

generate:
	buf generate --template proto/buf.gen.yaml

clean:
	rm -rf bin dist .cache
