version: "2"
run:
  build-tags: [browser, kube]
linters:
  default: standard
  enable: [bodyclose, errorlint, misspell, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
