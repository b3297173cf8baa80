# shellcheck shell=bash
# What tests/operators and the checks of deploy/ need. Debian's Caddy and Compose are too old.
conda_install caddy 'caddy=2.11'
conda_install docker-compose 'docker-compose>=2.24'
command -v nginx >/dev/null || apt_install nginx
if ! command -v promtool >/dev/null; then
  # Unpacked, because installing the package would also start a Prometheus.
  (
    cd "$(mktemp -d)"
    apt-get download -qq prometheus || { apt-get update -qq && apt-get download -qq prometheus; }
    dpkg-deb --extract prometheus_*.deb .
    install -D usr/bin/promtool "$TOOLS/bin/promtool"
    rm -r "$PWD"
  )
fi
command -v tmux >/dev/null || apt_install tmux
