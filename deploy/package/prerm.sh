#!/bin/sh
# In an upgrade the server runs on, until postinst restarts it.
set -e
if [ "$1" = remove ] && [ -d /run/systemd/system ]; then
  deb-systemd-invoke stop wizard.service
fi
