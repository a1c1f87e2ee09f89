#!/usr/bin/env bash
# Usage: test.sh PROJECT, with hx, tmux and spec-lint on PATH. It types into Helix, and changes PROJECT.
set -euo pipefail

home=$(mktemp -d)
trap 'terminal kill-server || true; rm -rf "$home"' EXIT
install -D -m 644 "$(dirname "$0")/languages.toml" "$home/helix/languages.toml"
cd "$1"
tasks=.converge/playbooks/guide/tasks

terminal() { tmux -S "$home/socket" -f /dev/null -u "$@"; }
shows() { terminal capture-pane -p | grep -F -- "$1" > /dev/null; }
holds() { grep -qsF -- "$2" "$1"; }

# wait_until COMMAND...
wait_until() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    if ((SECONDS > deadline)); then
      terminal capture-pane -p
      echo "timed out: $*" >&2
      exit 1
    fi
    sleep 0.1
  done
}

keys() { terminal send-keys -l -- "$1"; }
enter() { keys "$1"; terminal send-keys Enter; }

# select_text FILE TEXT
select_text() {
  enter ":open $1"
  enter "gg/$2"
}

# rename OLD NEW: renames what is selected, and saves every file.
rename() {
  keys ' r'
  wait_until shows "rename-to:$1"
  terminal send-keys C-u
  enter "$2"
  enter ':write-all'
}

skill=.claude/skills/contours
mkdir -p $skill
printf -- '---\nname: contours\ndescription: Draws contours. Use for a map.\n---\nDraw.\n' > $skill/SKILL.md
printf -- '---\nname: mapper\ndescription: Maps. Use for a map.\nskills: [contours]\n---\nMap.\n' > .claude/agents/mapper.md
sed -i 's/^title:/id: survey\n&/' $tasks/survey/TASK.md

scout=.claude/agents/scout.md
XDG_CONFIG_HOME=$home XDG_CACHE_HOME=$home terminal new-session -d -x 200 -y 40 hx $scout
wait_until shows "scout.md"
enter 'gg/sonet'
wait_until shows 'is not a model alias'
keys ' a'
wait_until shows '(unsafe)'
enter ''
enter ':write'
wait_until holds $scout 'model: sonnet'
echo "ok: a finding appears, and its quick fix mends it"

select_text $skill/SKILL.md Draw.$
enter '|echo Unsaved.'
wait_until shows Unsaved.
enter 'gg/contours'
rename contours ridges
wait_until holds .claude/skills/ridges/SKILL.md 'name: ridges'
wait_until holds .claude/agents/mapper.md '[ridges]'
holds .claude/skills/ridges/SKILL.md Unsaved.
[[ $(ls .claude/skills) == ridges ]]
echo "ok: renaming a skill from its own file takes the unsaved text along"

select_text $tasks/write/TASK.md survey
rename survey scan
wait_until holds $tasks/scan/TASK.md 'id: scan'
wait_until holds $tasks/write/TASK.md 'depends_on: [scan]'
[[ $(ls $tasks) == $'scan\nwrite' ]]
echo "ok: renaming a closed task moves its folder, and edits it and its dependants"

echo 'Read @.claude/agents/mapper.md first.' > CLAUDE.md
enter ':open CLAUDE.md'
wait_until shows 'Read @'
enter ':open .claude/agents/mapper.md'
enter ':move .claude/agents/drawer.md'
enter ':write-all'
wait_until holds CLAUDE.md '@.claude/agents/drawer.md first'
echo "ok: moving a file mends what refers to it"
