# shellcheck shell=bash
# These tests open several endpoints in one process, where Proto.Actor itself races.
go test ./internal/network/remote
