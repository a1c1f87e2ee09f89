mod agent;
mod skill;
mod syntax;

pub(crate) use agent::invalid_model;
pub(super) use agent::missing_field;
pub(super) use skill::invalid_description;

type Check = crate::engine::Check<super::Layout>;

pub(super) const CHECKS: &[Check] = &[
    Check::File(&agent::accidental_agent::RULE, agent::accidental_agent::check),
    Check::File(&agent::deny_removes_tool::RULE, agent::deny_removes_tool::check),
    Check::Index(&agent::duplicate_name::RULE, agent::duplicate_name::check),
    Check::File(&agent::foreign_key::RULE, agent::foreign_key::check),
    Check::File(&agent::ignored_in_plugin::RULE, agent::ignored_in_plugin::check),
    Check::File(&agent::ignored_key::RULE, agent::ignored_key::check),
    Check::File(&agent::invalid_model::RULE, agent::invalid_model::check),
    Check::Index(&agent::invalid_name::RULE, agent::invalid_name::check),
    Check::File(&agent::invalid_value::RULE, agent::invalid_value::check),
    Check::Index(&missing_field::RULE, missing_field::check),
    Check::File(&agent::misspelled_key::RULE, agent::misspelled_key::check),
    Check::File(&agent::no_usable_tools::RULE, agent::no_usable_tools::check),
    Check::File(&agent::shadowed_permission::RULE, agent::shadowed_permission::check),
    Check::File(&agent::unavailable_tool::RULE, agent::unavailable_tool::check),
    Check::Index(&agent::unknown_agent::RULE, agent::unknown_agent::check),
    Check::Index(&agent::unknown_skill::RULE, agent::unknown_skill::check),
    Check::File(&agent::unknown_tool::RULE, agent::unknown_tool::check),
    Check::Index(&agent::unknown_value::RULE, agent::unknown_value::check),
    Check::File(&skill::accidental_argument::RULE, skill::accidental_argument::check),
    Check::File(&skill::accidental_command::RULE, skill::accidental_command::check),
    Check::Index(&skill::agent_not_applied::RULE, skill::agent_not_applied::check),
    Check::File(&skill::argument_index::RULE, skill::argument_index::check),
    Check::Index(&skill::broken_link::RULE, skill::broken_link::check),
    Check::Index(&skill::duplicate_name::RULE, skill::duplicate_name::check),
    Check::File(&invalid_description::RULE, invalid_description::check),
    Check::File(&skill::invalid_name::RULE, skill::invalid_name::check),
    Check::Index(&skill::missing_file::RULE, skill::missing_file::check),
    Check::File(&skill::not_discovered::RULE, skill::not_discovered::check),
    Check::Index(&skill::unapproved_command::RULE, skill::unapproved_command::check),
    Check::Index(&skill::unreachable::RULE, skill::unreachable::check),
    Check::File(&syntax::early_fence::RULE, syntax::early_fence::check),
    Check::File(&syntax::lenient_yaml::RULE, syntax::lenient_yaml::check),
    Check::File(&syntax::misplaced_frontmatter::RULE, syntax::misplaced_frontmatter::check),
    Check::File(&syntax::truncated_value::RULE, syntax::truncated_value::check),
];
