version: "2"
run:
  allow-serial-runners: true
  build-tags: [browser, avo]
linters:
  default: standard
  enable: [errorlint, gocritic, revive, unconvert, unparam, usestdlibvars]
  settings:
    errcheck:
      # Writers here are buffered and report the first failure on Flush.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (*bufio.Writer).WriteString, (*bufio.Writer).WriteByte, (*bufio.Writer).Write]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
