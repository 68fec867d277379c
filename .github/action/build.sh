#!/usr/bin/env bash
# Builds conform from the action's own checkout, and puts it on the PATH of later steps.
set -euo pipefail

if ! command -v go >/dev/null; then
  echo "::error::conform is built with Go, which this runner lacks. Add actions/setup-go before this step."
  exit 2
fi
bin="$RUNNER_TEMP/conform-bin"
# Go fetches a newer toolchain for this build if it must, so the job keeps its own Go for the adapter.
env -u GOOS -u GOARCH -u GOFLAGS GOTOOLCHAIN=auto GOWORK=off \
  go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$bin/" ./cmd/conform
echo "$bin" >>"$GITHUB_PATH"
