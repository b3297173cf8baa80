#!/bin/sh
# Makes a release's archives, Debian packages and checksums in dist/, and publishes nothing. It needs GoReleaser 2.11.
set -eu
cd "$(dirname "$0")/.."
# In a clone without a remote, GoReleaser would read nothing from git, not even the version.
if ! git ls-remote --get-url >/dev/null 2>&1; then
  export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=remote.origin.url GIT_CONFIG_VALUE_0=.
fi
exec goreleaser release --clean --snapshot "$@"
