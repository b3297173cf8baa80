# shellcheck shell=bash
if ! command -v pgbouncer >/dev/null; then
  # Unpacked, because installing the package would also start a PgBouncer.
  apt_install libc-ares2 libevent-2.1-7
  (
    cd "$(mktemp -d)"
    apt-get download -qq pgbouncer || { as_root apt-get update -qq && apt-get download -qq pgbouncer; }
    dpkg-deb --extract pgbouncer_*.deb .
    install -D usr/sbin/pgbouncer "$TOOLS/bin/pgbouncer"
    rm -r "$PWD"
  )
fi
