# shellcheck shell=bash
# The Docker test has a later step, which finds it an engine.
# Many tests wait on real processes, so more packages run at once than there are cores.
go test -race -p 4 -timeout 20m -skip '^TestDocker$' ./...
