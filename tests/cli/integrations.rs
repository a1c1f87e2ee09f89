//! Only-new findings, the formats for code hosts, the agent hook and playbook graphs.

mod agent_hook;
mod baseline;
mod formats;
mod graph;
mod renames;
mod since;
mod support;
mod writing;
