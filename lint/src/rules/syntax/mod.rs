//! Files that their runtime cannot read, or reads differently than they look.

rules! {
    duplicate_key,
    invalid_json,
    invalid_yaml,
    unclosed_frontmatter,
    unreadable_file,
    unused_suppression,
}
