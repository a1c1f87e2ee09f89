mod invalid_manifest;
mod invalid_marketplace;
mod missing_path;
mod unloaded_component;
mod version_mismatch;

type Check = crate::engine::Check<super::Layout>;

pub(super) const CHECKS: &[Check] = &[
    Check::Index(&invalid_manifest::RULE, invalid_manifest::check),
    Check::Index(&invalid_marketplace::RULE, invalid_marketplace::check),
    Check::Index(&missing_path::RULE, missing_path::check),
    Check::Index(&unloaded_component::RULE, unloaded_component::check),
    Check::Index(&version_mismatch::RULE, version_mismatch::check),
];
