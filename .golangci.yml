version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - asasalint
    - bidichk
    - copyloopvar
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - testifylint
    - thelper
    - tparallel
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    gocognit:
      min-complexity: 35
    gocritic:
      disabled-checks: [ifElseChain]
    misspell:
      ignore-rules: [cancelled, cancelling]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: blank-imports
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T,testing.TB" }]
        - name: error-naming
        - name: error-return
        - name: error-strings
        - name: errorf
        - name: exported
        - name: file-length-limit
          arguments: [{ max: 600 }]
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-naming
        - name: unreachable-code
        - name: var-declaration
    testifylint:
      # Kernels' results are often compared bit for bit, and a test may go on
      # after a wrong error to show the next one too.
      disable: [float-compare, require-error]
    thelper:
      test: { begin: false }
      benchmark: { begin: false }
      tb: { begin: false, name: false }
  exclusions:
    generated: strict
    presets: [std-error-handling] # unchecked Close, Flush and Print
    rules:
      # Inside the module, methods such as String explain themselves.
      - path: (^|/)internal/
        linters: [revive]
        text: "exported: exported method"

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
