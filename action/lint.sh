#!/usr/bin/env bash
# Runs spec-lint for action.yml. Inputs arrive in the environment, and are only ever arguments.
set -euo pipefail

has_commit() { git cat-file -e "$1^{commit}" 2> /dev/null; }
is_shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }
fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@" >&2; }

# Prints the commit that the change starts from, and fetches it if the checkout lacks it.
merge_base() {
  local base head
  # A shallow clone hides a commit's parents from everything but the commit's own text.
  read -r base head _ <<< "$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')"
  if [[ -n ${HEAD_SHA:-} && $head == "$HEAD_SHA" ]]; then
    # GitHub's trial merge. Its first parent can be newer than the base that the event names.
    has_commit "$base" || fetch --depth=1 origin "$base" || return
    echo "$base"
    return
  fi
  if is_shallow; then
    fetch --unshallow origin "$(git rev-parse HEAD)" "$BASE_SHA" || return
  fi
  has_commit "$BASE_SHA" || fetch origin "$BASE_SHA" || return
  git merge-base "$BASE_SHA" HEAD
}

args=(check --format github)
option() { if [[ -n $2 ]]; then args+=("--$1=$2"); fi; }

since=${INPUT_SINCE-auto}
if [[ $since == auto && -n ${BASE_SHA:-} ]]; then
  if ! since=$(merge_base); then
    echo "::error title=spec-lint::Cannot find the merge base. Check out with fetch-depth: 0, or set since: none."
    exit 2
  fi
  # A partial clone fetches the old contents of changed files when it compares them.
  git diff --shortstat --no-ext-diff --no-textconv "$since" HEAD > /dev/null || true
elif [[ $since == auto || $since == none ]]; then
  since=
fi

option since "$since"
option fail-on "${INPUT_FAIL_ON:-}"
option show "${INPUT_SHOW:-}"
option config "${INPUT_CONFIG:-}"
option baseline "${INPUT_BASELINE:-}"
args+=(--)
while IFS= read -r path; do
  if [[ -n $path ]]; then args+=("$path"); fi
done <<< "${INPUT_PATHS:-}"

exec "${INPUT_BINARY:-$RUNNER_TEMP/spec-lint/bin/spec-lint}" "${args[@]}"
