name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      # The runner has Chrome, and Ubuntu's chromium package is only a snap.
      CHROMIUM: google-chrome
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # .ci/install fetches the module from this clone
          persist-credentials: false
      # "go install" finds a commit only on a branch, and a pull request's is on none.
      - run: git branch --force ci HEAD
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - run: .ci/platforms
