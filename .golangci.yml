version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
  settings:
    misspell:
      mode: restricted # comments only: the word lists are in many languages
  exclusions:
    rules:
      - linters: [revive] # the tests of the stages are written in its words
        text: dot-imports
        source: /crawltest"
formatters:
  enable:
    - gofmt
    - goimports
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
