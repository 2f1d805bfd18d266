# docs/install.md says how to build the packages.
version: 2
project_name: muster

before:
  hooks:
    - go run ./internal/manual .manual

# SQLite needs a C compiler for the target, so each system builds its own.
builds:
  - &build
    id: linux
    skip: '{{ ne .Runtime.Goos "linux" }}'
    goos: [linux]
    goarch: [amd64, arm64]
    env:
      - CGO_ENABLED=1
      - CGO_CFLAGS=-O2
      - >-
        CC={{ if eq .Arch .Runtime.Goarch }}gcc{{ else if eq .Arch "arm64" }}aarch64-linux-gnu-gcc{{ else }}x86_64-linux-gnu-gcc{{ end }}
    flags: [-trimpath, -buildvcs=true] # the commit's time orders builds
    ldflags: ["-s -w -X muster/internal/build.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: macos
    skip: '{{ ne .Runtime.Goos "darwin" }}'
    goos: [darwin]
    env: [CGO_ENABLED=1]

archives:
  - wrap_in_directory: true
    files:
      - README.md
      - docs/*
      - {src: .manual/man/*, dst: man}
      - {src: .manual/completions/*, dst: completions}

# These fail where no Linux binary was built, and only GoReleaser Pro has conditions. On macOS, pass --skip=nfpm.
nfpms:
  - ids: [linux]
    formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    description: A terminal board for many coding agents
    # A deb must have this field. It names whoever builds the package.
    maintainer: '{{ envOrDefault "MAINTAINER" "unnamed" }}'
    section: devel
    mtime: "{{ .CommitDate }}"
    recommends: [git]
    contents:
      - {src: .manual/man/*, dst: /usr/share/man/man1/}
      - {src: .manual/completions/muster.bash, dst: /usr/share/bash-completion/completions/muster}
      - {src: .manual/completions/muster.fish, dst: /usr/share/fish/vendor_completions.d/muster.fish}
      - {src: .manual/completions/_muster, dst: /usr/share/zsh/vendor-completions/_muster, packager: deb}
      - {src: .manual/completions/_muster, dst: /usr/share/zsh/site-functions/_muster, packager: rpm}
      - {src: README.md, dst: /usr/share/doc/muster/README.md}
      - {src: docs/*, dst: /usr/share/doc/muster/docs/}

checksum:
  name_template: checksums.txt

# The packages are left in dist/. Nothing is published, so no remote is needed.
release:
  disable: true
changelog:
  disable: true
