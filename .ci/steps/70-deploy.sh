# shellcheck shell=bash
# All that can be checked of the deployment without a Docker engine, beyond tests/operators.
docker-compose config --quiet
docker-compose --env-file .env.example config --quiet
for site in :80 wizard.example; do
  # Validating starts nothing, so it asks no certificate authority.
  SITE=$site UPSTREAM_HOST=wizard_server UPSTREAM_ADDR=:8080 HEALTH_PORT=2080 XDG_DATA_HOME=$TOOLS/caddy-data \
    caddy validate --config deploy/Caddyfile
done
for file in deploy/Caddyfile*; do caddy fmt "$file" | diff "$file" -; done
shellcheck deploy/*.sh deploy/package/*.sh
promtool check rules deploy/alerts.yaml
promtool test rules deploy/alerts_test.yaml

# The image holds only this binary, so it must need no C library.
ldflags=$(sed -n 's/.*-ldflags "\(.*\)=.VERSION".*/\1=v0-ci/p' deploy/Dockerfile)
for arch in amd64 arm64; do
  CGO_ENABLED=0 GOOS=linux GOARCH=$arch go build -ldflags "$ldflags" -o "$TOOLS/wizard-$arch" ./cmd/wizard
  go version -m "$TOOLS/wizard-$arch" | grep "GOARCH=$arch"
  if readelf --program-headers "$TOOLS/wizard-$arch" | grep INTERP; then
    echo "the $arch binary is not static" >&2
    exit 1
  fi
done
"$TOOLS/wizard-$(go env GOHOSTARCH)" version | grep v0-ci
