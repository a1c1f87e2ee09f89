# shellcheck shell=bash
# Gets a job's checkout ready for `--since`, which itself fetches nothing.

# Asking a partial clone for a commit would fetch all of its history.
has_commit() { GIT_NO_LAZY_FETCH=1 git cat-file -e "$1^{commit}" 2> /dev/null; }
is_shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }
fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@" >&2; }
holds() { [[ -n $1 ]] && has_commit "$1" && git merge-base --is-ancestor "$1" HEAD; }

# In a container job the checkout belongs to another user, so git refuses it. This vouches for the
# workspace's repositories, for this step only. An older git takes that from no file but the global one.
trust_workspace() {
  local config earlier marker
  config=$(mktemp "${RUNNER_TEMP:-/tmp}/spec-lint-gitconfig.XXXXXX")
  local globals=("${XDG_CONFIG_HOME:-${HOME:-}/.config}/git/config" "${HOME:-}/.gitconfig")
  if [[ -n ${GIT_CONFIG_GLOBAL:-} ]]; then globals=("$GIT_CONFIG_GLOBAL"); fi
  for earlier in "${globals[@]}"; do
    git config --file "$config" --add include.path "$earlier"
  done
  while IFS= read -r -d '' marker; do
    git config --file "$config" --add safe.directory "${marker%/.git}"
  done < <(find "$(cd "$GITHUB_WORKSPACE" && pwd -P)" -name node_modules -prune -o -name .git -prune -print0 2> /dev/null)
  export GIT_CONFIG_GLOBAL=$config
}

# Prints the base of GitHub's trial merge, if that is what is checked out. It can be newer than the
# base that the event names.
trial_base() {
  local base head
  # A shallow clone hides a commit's parents from everything but the commit's own text.
  read -r base head _ <<< "$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')"
  [[ -n ${HEAD_SHA:-} && $head == "$HEAD_SHA" ]] && echo "$base"
}

# Prints the commit that the change starts from, and fetches it if the checkout lacks it.
merge_base() {
  local base
  if base=$(trial_base); then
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

# What `pull_request_target` checks out unless told otherwise.
is_target_branch() {
  [[ ${GITHUB_EVENT_NAME:-} == pull_request_target && -z ${MERGED_SHA:-} ]] &&
    [[ $(git rev-parse HEAD 2> /dev/null) == "${GITHUB_SHA:-none}" ]]
}

# Needs the history that `merge_base` fetches.
lacks_pull_request() {
  [[ -n ${HEAD_SHA:-} ]] && ! trial_base > /dev/null && ! holds "$HEAD_SHA" && ! holds "${MERGED_SHA:-}"
}

# fetch_old_side FOLDER REVISION: what changed since then, as it was, also in submodules.
# spec-lint says so if it needs something that could not be fetched.
fetch_old_side() (
  cd "$1" && cd "$(git rev-parse --show-toplevel)" || return
  commit=$(git rev-parse --verify --quiet --end-of-options "$2^{commit}") || return
  # A partial clone fetches the old contents of changed files when it compares them.
  git diff --shortstat --no-ext-diff --no-textconv "$commit" HEAD > /dev/null
  while read -r -d '' mode _ old _ <&3 && IFS= read -r -d '' path <&3; do
    if [[ $mode == :160000 && -e $path/.git ]]; then
      (cd "./$path" && { has_commit "$old" || fetch --depth=1 origin "$old"; }) &&
        fetch_old_side "./$path" "$old"
    fi
  done 3< <(git diff-index -z --ignore-submodules=dirty "$commit" --)
)
