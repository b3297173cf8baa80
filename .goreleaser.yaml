# What deploy/release.sh makes. See docs/testing.md.
# With PACKAGE_ONLY=1 it builds for Linux on amd64 alone, and without -trimpath, so that CI finds all of it in Go's cache.
version: 2
project_name: wizard

before:
  hooks:
    - sh deploy/package/notices.sh .tools/NOTICES.txt

builds:
  - &build
    id: linux-amd64
    targets: [linux_amd64]
    main: ./cmd/wizard
    env: [CGO_ENABLED=0]
    flags: ['-trimpath={{ not (isEnvSet "PACKAGE_ONLY") }}']
    ldflags: ["-s -w -X github.com/wizard/wizard/internal/ops/version.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: others
    targets: [linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    skip: '{{ isEnvSet "PACKAGE_ONLY" }}'

# The commit's tag. Any other state gets a version that sorts after the last tag, and before the next.
snapshot:
  version_template: >-
    {{ if eq .Summary .Tag }}{{ .Version }}
    {{- else }}{{ incpatch .Version }}-dev.{{ .CommitTimestamp }}.g{{ .ShortCommit }}{{ if .IsGitDirty }}.dirty{{ end }}{{ end }}

archives:
  - formats: [tar.gz]
    format_overrides: [{goos: windows, formats: [zip]}]
    wrap_in_directory: true
    files:
      - README.md
      - docs/*
      - deploy/{alerts.yaml,dashboard.json,legal.txt,nginx.conf,wizard.service}
      - {src: .tools/NOTICES.txt, strip_parent: true}

nfpms:
  - formats: [deb]
    maintainer: '{{ envOrDefault "MAINTAINER" "The Wizard project" }}'
    section: games
    description: |-
      server for the trick-taking card game Wizard
      Friends play in a browser, with each other and with bots.
    dependencies: [ca-certificates, init-system-helpers]
    contents:
      - {src: deploy/wizard.service, dst: /usr/lib/systemd/system/wizard.service, file_info: {mode: 0644}}
      - {src: deploy/package/wizard.env, dst: /etc/wizard.env, type: config, file_info: {mode: 0600}}
      - {src: .tools/NOTICES.txt, dst: /usr/share/doc/wizard/NOTICES.txt, file_info: {mode: 0644}}
      - {src: docs/*, dst: /usr/share/doc/wizard/docs/, file_info: {mode: 0644}}
      - {src: "deploy/{alerts.yaml,dashboard.json,legal.txt,nginx.conf}", dst: /usr/share/wizard/, file_info: {mode: 0644}}
    scripts:
      postinstall: deploy/package/postinst.sh
      preremove: deploy/package/prerm.sh
      postremove: deploy/package/postrm.sh

checksum:
  name_template: checksums.txt

# It makes files, and publishes nothing.
changelog: {disable: true}
release: {disable: true}
