# shellcheck shell=bash
# Many tests wait on real processes, so more packages run at once than there are cores. The Docker
# test has a later step, which finds it an engine.
go test -p 4 -timeout 15m -skip '^TestDocker$' ./...

# The race detector takes several times as long, and cannot see into another process. So it gets the
# packages whose own goroutines meet, and the two suites that put a whole server in their process through faults.
go test -race -p 4 -timeout 15m ./actors ./aiworker ./gateway ./supervision/... ./internal/app/... ./internal/bots/program \
  ./internal/network/... ./internal/ops/logging ./internal/protect/... ./internal/storage/journal ./tests/tables ./tests/crashes
