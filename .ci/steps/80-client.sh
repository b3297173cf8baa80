# shellcheck shell=bash
# Types, lint, unit tests, whether the generated types and the bundle are current, and the browser tests.
(cd web && npm test)
