//! Recorded findings.
