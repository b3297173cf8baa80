# shellcheck shell=bash
unformatted=$(git ls-files -z '*.go' | xargs -0 gofmt -l)
[ -z "$unformatted" ] || { echo "not formatted: $unformatted"; exit 1; }
go vet ./...
golangci-lint run ./...
go mod tidy -diff
# The steps run under set -e, so a failed cd ends them.
shellcheck --exclude=SC2164 .ci/run .ci/steps/*.sh

buf lint
generated=$(mktemp -d)
buf generate --output "$generated"
diff -r --exclude='json*.go' --exclude=doc.go --exclude='*_test.go' --exclude=testdata "$generated/messages" messages ||
  { echo "messages/ is not current: run buf generate"; exit 1; }
rm -r "$generated"
