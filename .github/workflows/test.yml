name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: cargo clippy --locked --all-targets -- --deny warnings
      - run: cargo test --locked
      - run: bash .ci/action history inputs sparse submodule target cache_key
      - name: Try the action on the demo
        uses: ./
        with:
          binary: target/debug/spec-lint
          paths: corpus/demo
          since: none
          fail-on: never
