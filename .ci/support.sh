# shellcheck shell=bash disable=SC2034
# What .ci/integrations and .ci/action share.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
binary=$checkout/target/debug/spec-lint
cache=${XDG_CACHE_HOME:-$HOME/.cache}/spec-lint-ci/integrations
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

export GIT_AUTHOR_NAME=ci GIT_AUTHOR_EMAIL=ci@example.invalid
export GIT_COMMITTER_NAME=ci GIT_COMMITTER_EMAIL=ci@example.invalid
unset GITHUB_WORKSPACE GITHUB_STEP_SUMMARY CI_PROJECT_DIR
# The installs test packaging, not speed, so they share one unoptimised build folder.
export CARGO_TARGET_DIR=$cache/target CARGO_BUILD_BUILD_DIR=$cache/target
export CARGO_PROFILE_RELEASE_OPT_LEVEL=0 CARGO_PROFILE_RELEASE_LTO=off

fail() { echo "FAILED: $*" >&2; exit 1; }

# exits STATUS COMMAND...: runs COMMAND, and keeps what it printed for `said`.
exits() {
  local status=0
  "${@:2}" > "$scratch/said" 2>&1 || status=$?
  [[ $status == "$1" ]] || { cat "$scratch/said"; fail "${*:2} exited with $status, not $1"; }
}
said() { grep -qF -- "$1" "$scratch/said" || { cat "$scratch/said"; fail "expected: $1"; }; }
never_said() { if grep -F -- "$1" "$scratch/said"; then fail "did not expect: $1"; fi; }

# A repository that holds the checkout as it is now, committed or not.
source_url() {
  if [[ ! -d $scratch/source ]]; then
    git init --quiet "$scratch/source"
    git -C "$checkout" --git-dir="$scratch/source/.git" --work-tree=. add --all
    git -C "$scratch/source" commit --quiet --message source
    git -C "$scratch/source" reset --quiet --hard
  fi
  echo "file://$scratch/source"
}

# Keeps the compiled dependencies, but makes the next install compile spec-lint from its own source.
forget_own_build() {
  (cd "$checkout" && cargo clean --quiet --release -p spec-lint -p spec-lint-core -p spec-lint-lsp)
}

# agent NAME [LINE]: writes an agent, with one more line of frontmatter.
agent() {
  mkdir -p .claude/agents
  printf -- '---\nname: %s\ndescription: Reviews changes.\n%s\n---\nReview.\n' "$1" "${2:-}" > ".claude/agents/$1.md"
}
BROKEN='[unclosed'
REPEATED='description: Reviews changes.'

enter_new_repository() { git init --quiet --initial-branch=main "$scratch/$1"; cd "$scratch/$1"; }
commit() { git add --all; git commit --quiet --message "$1"; }

# lints_a_project BINARY
lints_a_project() {
  cd "$(mktemp -d -p "$scratch")"
  agent reviewer "$BROKEN"
  exits 1 "$1" --format concise
  said 'error[syntax/invalid-yaml]'
  agent reviewer
  exits 0 "$1"
  said 'Checked 1 file'
}

# run_checks [CHECK]...: with no CHECK, all of CHECKS.
run_checks() {
  mkdir -p "$cache"
  # shellcheck disable=SC2153
  (($#)) || set -- "${CHECKS[@]}"
  local check started
  for check in "$@"; do
    started=$SECONDS
    "check_$check"
    echo "ok: $check ($((SECONDS - started)) s)"
  done
}
