pub mod committed_secret;
pub mod dead_permission;
pub mod ignored_key;
pub mod invalid_permission;
pub mod invalid_value;
pub mod unexpanded_variable;
pub mod unknown_name;
pub mod unread_file;
