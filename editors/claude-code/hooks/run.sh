# shellcheck shell=sh
# Usage: run.sh EVENT, with the event on standard input.
event=$1
told=$CLAUDE_PLUGIN_DATA/told-missing

if command -v spec-lint > /dev/null; then
  # Status 2 would stop the tool call. With 1, the user sees the failure and the call goes on.
  spec-lint agent-hook "$CLAUDE_PLUGIN_DATA" || exit 1
elif [ "$event" = SessionEnd ]; then
  rm -f "$told"
elif [ "$event" = SessionStart ] || [ ! -e "$told" ]; then
  touch "$told"
  message='The spec-lint plugin checks nothing, because the spec-lint program is not on PATH. Install it (docs/installing.md in its repository), then restart Claude Code.'
  printf '{"systemMessage": "%s", "hookSpecificOutput": {"hookEventName": "%s", "additionalContext": "%s"}}\n' \
    "$message" "$event" "$message"
fi
