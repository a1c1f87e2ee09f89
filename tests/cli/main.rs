//! The binary, driven as a user would.

mod basics;
mod integrations;
mod reports;
mod sandbox;
