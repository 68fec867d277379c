# `goreleaser release --snapshot --clean` writes the archives to dist/, and publishes nothing.
version: 2
project_name: conform

before:
  hooks:
    # The version is a constant, so that the command and the library put the same one in a baseline.
    - >-
      sh -c '{{ .IsSnapshot }} || grep -qF "Version = \"{{ .Version }}\"" conformance/*.go
      || { echo "the tag is {{ .Tag }}: set conformance.Version to {{ .Version }}, and tag again"; exit 1; }'

builds:
  - main: ./cmd/conform
    # The workspace would bring in the reference adapters' versions of libraries.
    env: [CGO_ENABLED=0, GOWORK=off]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - name_template: "conform_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    files: [LICENSE, README.md, CHANGELOG.md, docs, protocol/schema.json, examples/*/*]
    format_overrides:
      - {goos: windows, formats: [zip]}

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  github: {owner: conform, name: conform}
  draft: true
