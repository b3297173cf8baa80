# shellcheck shell=bash
# The compose files on a real engine. Where none answers, DOCKER_ENGINE_HELPER may name a program that
# provides one: "start" and "stop" it, and "run COMMAND…" beside it.
docker_test=(go test -count=1 -timeout 25m -parallel 3 -v ./tests/docker)
engine_helper=${DOCKER_ENGINE_HELPER:-../shared/docker-engine}
if docker info >/dev/null 2>&1; then
  "${docker_test[@]}"
elif [ -x "$engine_helper" ]; then
  go mod download # such an engine may have no network
  (
    trap '"$engine_helper" stop' EXIT
    "$engine_helper" start
    "$engine_helper" run "${docker_test[@]}"
  )
else
  echo "skipped: no Docker engine answers, and DOCKER_ENGINE_HELPER ($engine_helper) is no program"
fi
