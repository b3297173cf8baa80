# shellcheck shell=bash
git ls-files -z '*.py' | xargs -0 ruff check --no-cache
git ls-files -z '*.py' | xargs -0 ruff format --no-cache --diff
git ls-files -z '*.py' | xargs -0 mypy --strict --cache-dir "$TOOLS/mypy-cache"
