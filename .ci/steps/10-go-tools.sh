# shellcheck shell=bash
conda_install golangci-lint golangci-lint=2.12.2
conda_install shellcheck shellcheck
npm install --silent --no-audit --no-fund --ignore-scripts --prefix "$TOOLS/buf" @bufbuild/buf@1.75.0
ln -sf "$TOOLS/buf/node_modules/.bin/buf" "$TOOLS/bin/buf"
GOBIN=$TOOLS/bin go install google.golang.org/protobuf/cmd/protoc-gen-go
