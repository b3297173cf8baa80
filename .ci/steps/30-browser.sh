# shellcheck shell=bash
command -v chromium >/dev/null || apt_install chromium
(cd web && npm ci --no-audit)
