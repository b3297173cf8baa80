# shellcheck shell=bash
# A whole game in Firefox, and in WebKitGTK, which shares its engine with Safari.
apt_install firefox-esr webkit2gtk-driver xvfb xauth
conda_install geckodriver geckodriver=0.37.1
(cd web && npm run engines)
