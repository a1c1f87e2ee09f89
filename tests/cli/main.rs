//! The binary, driven as a user would.

#[cfg(unix)]
mod bad_input;
#[cfg(unix)]
mod bad_inputs;
mod basics;
mod config;
mod credentials;
mod fixing;
mod flood;
#[cfg(unix)]
mod hook_scripts;
mod hosts;
mod integrations;
mod reading;
mod reports;
mod sandbox;
mod specs;
mod watch;
