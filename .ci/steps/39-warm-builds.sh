# shellcheck shell=bash
# The tests often wait, so the static builds that step 70 checks fill Go's cache meanwhile, with the CPU that is left.
(
  for arch in amd64 arm64; do
    CGO_ENABLED=0 GOOS=linux GOARCH=$arch nice -n 19 go build -o /dev/null ./cmd/wizard
  done
) >/dev/null 2>&1 &
