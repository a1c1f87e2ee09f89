#!/usr/bin/env bash
# Runs spec-lint for action.yml. Inputs arrive in the environment, and are only ever arguments.
set -euo pipefail

# shellcheck source=action/checkout.sh
source "$(dirname "$0")/checkout.sh"

refuse() { echo "::error title=spec-lint::$1"; exit 2; }
not_checked_out="The pull request's head is not in the checkout, so its changes cannot be checked. \
Run on pull_request, and give actions/checkout no ref."

if [[ -n ${GITHUB_WORKSPACE:-} ]] && command -v git > /dev/null; then trust_workspace; fi

args=(check --format github)
option() { if [[ -n $2 ]]; then args+=("--$1=$2"); fi; }

since=${INPUT_SINCE-auto}
if [[ $since == auto && -n ${BASE_SHA:-} ]]; then
  git rev-parse --git-dir > /dev/null ||
    refuse "The checkout is no git repository. Install git before actions/checkout, or set since: none."
  if is_target_branch; then refuse "$not_checked_out"; fi
  since=$(merge_base) ||
    refuse "Cannot find the merge base. Check out with fetch-depth: 0, or set since: none."
  if lacks_pull_request; then refuse "$not_checked_out"; fi
elif is_target_branch; then
  echo "::warning title=spec-lint::pull_request_target checks out the target branch, not the pull request."
fi
case $since in
  auto | none | '') since= ;;
  *) fetch_old_side . "$since" || true ;;
esac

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
