//! Frontmatter that Claude Code reads differently than it looks.

pub(super) mod early_fence;
pub(super) mod lenient_yaml;
pub(super) mod misplaced_frontmatter;
pub(super) mod truncated_value;
