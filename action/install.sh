#!/usr/bin/env bash
# Builds the action's own copy of spec-lint into $RUNNER_TEMP/spec-lint.
# With --describe, only prints that folder, and a digest for the cache key.
set -euo pipefail
cd "$(dirname "$0")/.."
folder=$RUNNER_TEMP/spec-lint

# A binary needs a C library as new as its builder's, and one runner label covers many systems.
system() {
  getconf GNU_LIBC_VERSION || true
  cat /etc/os-release || true
}
sources() { find Cargo.toml Cargo.lock build.rs cli lint lsp schemas -type f | LC_ALL=C sort | xargs cat; }
# A container may have no git.
checksum() { if command -v sha256sum > /dev/null; then sha256sum; else shasum -a 256; fi; }

if [[ ${1:-} == --describe ]]; then
  digest=$({ system 2> /dev/null; sources; } | checksum)
  printf 'folder=%s\ndigest=%s\n' "$folder" "${digest%% *}"
else
  cargo install --locked --path . --root "$folder"
fi
