#!/bin/sh
# Enables the server unless the operator has disabled it, and starts it with the new binary.
set -e
[ "$1" = configure ] || exit 0
if deb-systemd-helper --quiet was-enabled wizard.service; then
  deb-systemd-helper enable wizard.service >/dev/null
else
  deb-systemd-helper update-state wizard.service >/dev/null
fi
if [ -d /run/systemd/system ]; then
  systemctl daemon-reload
  deb-systemd-invoke restart wizard.service
fi
