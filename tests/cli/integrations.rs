//! Only-new findings, the formats for code hosts, the agent hook and playbook graphs.

mod agent_hook;
mod baseline;
mod baseline_writing;
mod declared;
mod formats;
mod graph;
mod growth;
mod renames;
mod since;
mod since_property;
mod since_repositories;
mod staged;
mod statistics;
mod support;
mod writing;
