//! Small projects that several tests share.

/// An error on line 4, with an unsafe fix.
pub const BAD_MODEL: &str =
    "---\nname: scout\ndescription: Scouts a trail.\nmodel: sonet\n---\nWalk it.\n";
/// A warning on line 4, with a safe fix.
pub const BAD_TOOL: &str = "---\nname: ranger\ndescription: Checks a trail.\ndisallowedTools: Edit, grep # search\n---\nCheck it.\n";
pub const MENDED_TOOL: &str = "---\nname: ranger\ndescription: Checks a trail.\ndisallowedTools: Edit, Grep # search\n---\nCheck it.\n";
pub const SCOUT: &str = ".claude/agents/scout.md";
pub const RANGER: &str = ".claude/agents/ranger.md";
pub const SCOUT_FINDING: &str = "agent/invalid-model .claude/agents/scout.md:4";
pub const RANGER_FINDING: &str = "agent/unknown-tool .claude/agents/ranger.md:4";

pub const SURVEY: &str = ".converge/playbooks/default/tasks/01-survey/TASK.md";
pub const GUIDE: &str = ".converge/playbooks/default/tasks/02-guide/TASK.md";
/// `work/hazards.md`, on line 4 of the survey, is an orphan.
pub const PLAYBOOK: &str = "\
-- .converge/playbooks/default/playbook.yml --
name: default
-- .converge/playbooks/default/tasks/01-survey/TASK.md --
---
outputs:
  - work/trails.json
  - work/hazards.md
checks:
  - id: trails
    cmd: test -s work/trails.json
---
Survey the valley.
-- .converge/playbooks/default/tasks/02-guide/TASK.md --
---
inputs:
  - work/trails.json
outputs:
  - work/guide.md
checks:
  - id: guide
    cmd: test -s work/guide.md
---
Write the guide.
";

pub fn agents() -> crate::sandbox::Sandbox {
    crate::sandbox::Sandbox::new(&format!(
        "-- .git/HEAD --\n-- {SCOUT} --\n{BAD_MODEL}-- {RANGER} --\n{BAD_TOOL}"
    ))
}
