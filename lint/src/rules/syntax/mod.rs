//! Files that their runtime cannot read, or reads differently than they look.

rules! {
    duplicate_key,
    early_fence,
    invalid_json,
    invalid_yaml,
    lenient_yaml,
    misplaced_frontmatter,
    truncated_value,
    unclosed_frontmatter,
    unreadable_file,
    unused_suppression,
}
