name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade tests build the last release from history.
          fetch-depth: 0
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          # The last is the default; the other runs the virtual-thread test.
          java-version: |
            25
            17
          cache: maven
      - uses: mamba-org/setup-micromamba@v2
      - run: bin/test
        env:
          BATON_REQUIRE_ALL_SERVERS: 1
