# shellcheck shell=bash
# Builds the Debian package, installs it, plays a game from it, and removes it.
conda_install goreleaser goreleaser=2.11
if dpkg-query --show wizard >/dev/null 2>&1; then
  echo "skipped: this machine has a package named wizard, which is left alone"
  return
fi
apt_install ca-certificates init-system-helpers
PACKAGE_ONLY=1 deploy/release.sh
(cd dist && sha256sum --check checksums.txt)
(
  data=$(mktemp -d)
  trap 'kill "${server:-}" 2>/dev/null || true; as_root dpkg --purge wizard; rm -r "$data"' EXIT
  as_root dpkg --install dist/wizard_*_amd64.deb
  # A tagged commit's version is its tag, and any other names the commit.
  /usr/bin/wizard version | grep -F "$(git rev-parse --short HEAD && git tag --points-at HEAD)"
  [ -L /etc/systemd/system/multi-user.target.wants/wizard.service ]
  [ "$(stat -c %a /etc/wizard.env)" = 600 ]
  # Not read from /usr/share/doc, which slim systems leave out.
  dpkg-deb --fsys-tarfile dist/wizard_*_amd64.deb | tar -xO ./usr/share/doc/wizard/NOTICES.txt >"$data/notices"
  for work in 'Go go1' github.com/lxzan/gws modernc.org/sqlite Preact; do grep -q "^== $work" "$data/notices"; done

  # Not through systemd, which a container lacks. The log says which port it got.
  LISTEN_ADDR=127.0.0.1:0 DATA_DIR=$data LEGAL_FILE=/usr/share/wizard/legal.txt LOAD_FORCE_LEVEL=normal \
    AI_MOVE_DELAY=0 TRICK_PAUSE=0 /usr/bin/wizard serve 2>"$data/log" &
  server=$!
  for _ in $(seq 300); do
    url=$(sed -n 's/.*"open":"\([^"]*\)".*/\1/p' "$data/log")
    [ -z "$url" ] || break
    sleep 0.1
  done
  /usr/bin/wizard loadtest --url "${url:?the server did not start}" --games 1 --humans 1 --agent heuristic --rounds 3 \
    --think 10ms --ramp 0s --duration 5s --min-games 1 --json >"$data/run.json"
  grep -oE '"games_finished": ?[1-9][0-9]*' "$data/run.json"
  kill "$server"
  wait "$server"
)
for file in /usr/bin/wizard /etc/wizard.env /etc/systemd/system/multi-user.target.wants/wizard.service; do
  if [ -e "$file" ] || [ -L "$file" ]; then
    echo "removing the package has left $file" >&2
    exit 1
  fi
done
