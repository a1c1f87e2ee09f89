# Builds a binary, a wheel and a VS Code extension for each platform. On a version tag, it also
# attaches them to a draft release. Nothing is sent to a package registry.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, vscode: linux-x64 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, vscode: linux-arm64 }
          - { runner: macos-15-intel, target: x86_64-apple-darwin, vscode: darwin-x64 }
          - { runner: macos-15, target: aarch64-apple-darwin, vscode: darwin-arm64 }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, vscode: win32-x64 }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      VSCODE_TARGET: ${{ matrix.vscode }}
      BINARY: ${{ startsWith(matrix.runner, 'windows') && 'spec-lint.exe' || 'spec-lint' }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v7
        with:
          node-version: 22
          package-manager-cache: false

      # On Linux this builds against an old glibc, so the other two packages reuse its binary.
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2014"
          args: --release --out wheels

      - name: Take the binary from the wheel, and try it
        run: |
          mkdir dist unpacked
          cp wheels/*.whl dist/
          python -m zipfile --extract wheels/*.whl unpacked
          cp unpacked/*.data/scripts/"$BINARY" .
          chmod +x "$BINARY"
          "./$BINARY" check --fail-on never corpus/demo
          tar -czf "dist/spec-lint-$TARGET.tar.gz" "$BINARY" README.md LICENSE*

      - name: Package the VS Code extension
        working-directory: editors/vscode
        env:
          SPEC_LINT_BINARY: ${{ github.workspace }}/${{ env.BINARY }}
        run: |
          npm ci
          npm run package -- --target "$VSCODE_TARGET"
          mv ./*.vsix "../../dist/spec-lint-$VSCODE_TARGET.vsix"

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum spec* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
