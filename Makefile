.PHONY: build test demo lint generate clean

build:
	go build -o bin/ ./client/cmd/furrow ./server/cmd/furrowd ./plugins/cmd/...

# The end-to-end tests build programs that the test cache knows nothing of, hence -count=1.
test:
	go test -count=1 ./...

demo: build
	bin/furrow demo

lint:
	go vet ./...
	golangci-lint run
	buf lint
	buf format --diff --exit-code

generate:
	buf generate --template proto/buf.gen.yaml

clean:
	rm -rf bin
