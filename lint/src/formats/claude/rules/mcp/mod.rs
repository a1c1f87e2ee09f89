pub mod cannot_start;
pub mod invalid_server;
pub mod unexpanded_variable;
pub mod unknown_server;
