#!/usr/bin/env bash
# Builds the action's own copy of spec-lint into $RUNNER_TEMP/spec-lint.
# With --describe, only prints a digest of the source, for the cache key.
set -euo pipefail
cd "$(dirname "$0")/.."

if [[ ${1:-} == --describe ]]; then
  files=$(find Cargo.toml Cargo.lock cli lint lsp schemas -type f | LC_ALL=C sort)
  echo "digest=$(xargs cat <<< "$files" | git hash-object --stdin)"
else
  cargo install --locked --path . --root "$RUNNER_TEMP/spec-lint"
fi
