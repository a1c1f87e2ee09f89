name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  format:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: cargo fmt --all --check
      - run: cargo fmt --manifest-path fuzz/Cargo.toml --check

  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: cargo clippy --locked --all-targets -- --deny warnings
      - run: cargo test --locked
      - if: runner.os == 'Linux'
        run: bash .ci/action history inputs sparse submodule target cache_key
      - name: Try the action on the demo
        uses: ./
        with:
          binary: target/debug/spec-lint${{ runner.os == 'Windows' && '.exe' || '' }}
          paths: corpus/demo
          since: none
          fail-on: never
