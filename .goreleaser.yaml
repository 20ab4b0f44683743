version: 2
project_name: mcpconf
dist: dist

builds:
  - main: ./cmd/mcpconf
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }} -X main.commit={{ envOrDefault `COMMIT` `` }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]

archives:
  - formats: [tar.gz]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    format_overrides:
      - goos: windows
        formats: [zip]
    files: ["README*", docs]

snapshot:
  version_template: "{{ .Version }}-snapshot"

checksum:
  name_template: checksums.txt

# The project has no download address, so a release only builds the archives.
release:
  disable: true
