# shellcheck shell=bash
# Tests start servers of their own from these programs, on loopback, since they also crash them.
apt_install postgresql
