#!/bin/sh
# Even a purge leaves the games and certificates in /var/lib/wizard, which nothing could bring back.
set -e
if [ "$1" = purge ]; then
  deb-systemd-helper purge wizard.service >/dev/null
fi
if [ -d /run/systemd/system ]; then
  systemctl daemon-reload
fi
