//! One folder for each format: `model` reads one file, `index` relates the files, `rules` judge
//! them and `ide` answers editors.

mod adapter;
pub mod agent;
mod claude;
pub mod declared;
mod gate;
mod memory;
pub mod persona;
mod plugin;
pub mod task;
pub mod tier;

use crate::engine::AnyFormat;

/// A file that several formats read is parsed by them in this order.
pub(crate) static ALL: &[AnyFormat] = &[
    AnyFormat::of::<task::Layout>(),
    AnyFormat::of::<agent::Layout>(),
    AnyFormat::of::<agent::SkillFolders>(),
    AnyFormat::of::<plugin::Layout>(),
    AnyFormat::of::<memory::Layout>(),
    AnyFormat::of::<claude::Layout>(),
    AnyFormat::of::<claude::MiscasedPaths>(),
    AnyFormat::of::<tier::Layout>(),
    AnyFormat::of::<persona::Layout>(),
    AnyFormat::of::<adapter::Layout>(),
    AnyFormat::of::<gate::Layout>(),
    // Last, so that it can use the reading of any other.
    AnyFormat::of::<declared::Layout>(),
];
