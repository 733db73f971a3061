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
      - linters: [revive] # tests are written in the words of these helpers
        text: dot-imports
        source: /(crawl|extract)test"
formatters:
  enable:
    - gofmt
    - goimports
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
