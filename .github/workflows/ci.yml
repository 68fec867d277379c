name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version-file: go.mod, cache-dependency-path: "**/go.sum"}
      - uses: mamba-org/setup-micromamba@v2
        with: {init-shell: none}
      # Chromium's sandbox needs user namespaces, which Ubuntu restricts.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run

  # These two use the action as its users do: a reference adapter in shards, and then merged.
  shard:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version-file: go.mod, cache-dependency-path: "**/go.sum"}
      - uses: ./
        with:
          adapter: adapters/matrix
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: conform-reports/*.json

  certify:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: actions/setup-go@v6
        with: {go-version-file: go.mod, cache-dependency-path: "**/go.sum"}
      - uses: actions/download-artifact@v8
        with: {pattern: shard-*, path: shards, merge-multiple: true}
      - uses: ./
        with:
          command: report
          reports: shards/*.json
          require: exactly-once
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with: {name: conform-reports, path: conform-reports}
