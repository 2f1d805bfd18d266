version: 2
project_name: muster

builds:
  - env: [CGO_ENABLED=1]
    goos: [linux]
    goarch: [amd64]
    flags: [-trimpath]
    ldflags: ["-s -w -X muster/internal/build.version={{ .Version }}"]

archives:
  - files: [README.md, docs/*]

checksum:
  name_template: checksums.txt
