version: "2"
linters:
  default: standard
  enable: [errorlint, gocritic, lll, misspell, nilerr, revive, unconvert, unparam]
  settings:
    gocritic:
      disable-all: true
      enabled-checks: [ruleguard]
      settings:
        ruleguard: {rules: "${base-path}/cmd/archls/lint_rules.go", failOn: all}
    lll: {line-length: 180}
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
