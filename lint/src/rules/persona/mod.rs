//! bassclef personas: their fields, and the evidence for what they claim.

rules! {
    composite_persona,
    duplicate_slug,
    inferable_goal,
    missing_evidence_trace,
    missing_recommended_field,
    missing_required_field,
    operator_default_only,
    quote_not_found,
    slug_mismatch,
    source_not_found,
    unacceptable_source,
    wrong_source_section,
}
