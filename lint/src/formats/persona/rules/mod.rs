//! bassclef personas: their fields, and the evidence for what they claim.

mod composite_persona;
mod duplicate_slug;
mod inferable_goal;
mod missing_evidence_trace;
mod missing_recommended_field;
mod missing_required_field;
mod operator_default_only;
mod quote_not_found;
mod slug_mismatch;
mod source_not_found;
mod unacceptable_source;
mod wrong_source_section;

type Check = crate::engine::Check<super::Layout>;

pub(super) const CHECKS: &[Check] = &[
    Check::Index(&composite_persona::RULE, composite_persona::check),
    Check::Index(&duplicate_slug::RULE, duplicate_slug::check),
    Check::Index(&inferable_goal::RULE, inferable_goal::check),
    Check::Index(&missing_evidence_trace::RULE, missing_evidence_trace::check),
    Check::Index(&missing_recommended_field::RULE, missing_recommended_field::check),
    Check::Index(&missing_required_field::RULE, missing_required_field::check),
    Check::Index(&operator_default_only::RULE, operator_default_only::check),
    Check::Index(&quote_not_found::RULE, quote_not_found::check),
    Check::Index(&slug_mismatch::RULE, slug_mismatch::check),
    Check::Index(&source_not_found::RULE, source_not_found::check),
    Check::Index(&unacceptable_source::RULE, unacceptable_source::check),
    Check::Index(&wrong_source_section::RULE, wrong_source_section::check),
];
