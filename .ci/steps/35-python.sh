# shellcheck shell=bash
# Tests run the bots of examples/, and others that misbehave.
command -v python3 >/dev/null || apt_install python3
conda_install ruff ruff
conda_install mypy mypy
