name: CI
on: [push, pull_request]
permissions:
  contents: read
jobs:
  checks:
    runs-on: ubuntu-latest
    container: python:3.15
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the install from a git URL cannot fetch from a shallow clone
          persist-credentials: false
      - run: git config --global --add safe.directory "*"
      - run: bash .ci/run
