version: "2"

run:
  build-tags: [crashpoints]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - gocritic
    - misspell
    - modernize
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - usetesting
  settings:
    exhaustive:
      default-signifies-exhaustive: true
    misspell:
      mode: restricted
    revive:
      rules:
        - name: context-as-argument
        - name: error-naming
        - name: error-return
        - name: exported
          arguments: [disableChecksOnMethods, disableChecksOnConstants]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: var-naming
    depguard:
      rules:
        board-is-pure:
          files: ["**/board/*.go", "!$test"]
          list-mode: strict
          allow: [bytes, cmp, encoding/json, errors, fmt, iter, maps, path, reflect, regexp, sync, slices, strconv, strings, time, unicode, crypto/sha256, encoding/hex, embed, text/template,
            github.com/yuin/goldmark/v2/ast, github.com/yuin/goldmark/v2/parser]
        only-the-coordinator-stores:
          files: ["!**/coordinator/**", "!**/store/**", "!**/internal/testing/bench/**"]
          deny:
            - pkg: muster/store
              desc: state is read and changed through the coordinator
        emulator-stands-alone:
          files: ["**/host/vt/**", "!$test"]
          deny:
            - pkg: muster/
              desc: the emulator knows nothing of muster
        clients-own-only-a-terminal:
          files: ["**/cli/**", "**/tui/**", "**/coordinator/api/**", "**/host/viewer/**", "**/internal/relay/**", "**/internal/machines/**"]
          deny:
            - pkg: muster/coordinator$
              desc: a client reaches the coordinator through coordinator/api
            - pkg: muster/coordinator/workspace
              desc: repositories and directories belong to the machine; ask its coordinator
            - pkg: muster/coordinator/git
              desc: repositories belong to the machine; ask its coordinator
            - pkg: muster/coordinator/inspect
              desc: repositories belong to the machine; ask its coordinator
            - pkg: muster/coordinator/doctor
              desc: the machine examines itself; ask it through api.Route
            - pkg: muster/host/agent
              desc: agents and their transcripts belong to the machine; ask its coordinator
        clients-are-leaves:
          files: ["**/coordinator/**", "**/host/**", "**/store/**"]
          deny:
            - pkg: muster/cli
              desc: the commands are a client
            - pkg: muster/tui
              desc: the board is a client
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [muster]
