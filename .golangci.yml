version: "2"
linters:
  default: standard
  enable: [errorlint, gocognit, gocritic, lll, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      # A failed write to a terminal has nowhere to be reported; the commands check their output once, at the end.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gocognit:
      min-complexity: 30
    lll:
      line-length: 160
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
