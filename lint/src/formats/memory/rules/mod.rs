mod broken_import;
mod hidden_agents_file;
mod ignored_paths;

type Check = crate::engine::Check<super::Layout>;

pub(super) const CHECKS: &[Check] = &[
    Check::Index(&broken_import::RULE, broken_import::check),
    Check::Index(&hidden_agents_file::RULE, hidden_agents_file::check),
    Check::File(&ignored_paths::RULE, ignored_paths::check),
];
