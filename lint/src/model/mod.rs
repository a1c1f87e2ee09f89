//! One typed model for each format. A model depends on its file's text, its role and the settings,
//! and on nothing else, so it is kept until one of those changes.
//!
//! Each format's module has the same three parts:
//! - `Layout::survey` learns from the tree what it needs to tell files by their paths;
//! - `Layout::role` says what a path would be to the format, without reading it;
//! - `parse` builds the model, or returns `None` if the text shows that the file is something else.

pub(crate) mod adapter;
pub mod agent;
pub mod converge;
mod document;
pub(crate) mod gate;
pub mod persona;
pub(crate) mod tier;

pub(crate) use document::Input;
pub use document::{Document, Spec};

use crate::files::FilePath;
use crate::index::Project;

/// What a format keeps of one file.
pub trait Model: Send + Sync + Sized + 'static {
    /// How many bytes of the file must stay in memory for the rules that read many files.
    fn text_needed(&self) -> usize {
        usize::MAX
    }
}

/// Finds a format's model in a [`Document`].
pub trait Stored: Model {
    const FORMAT: Format;

    fn within(models: &Models) -> Option<&Self>;
}

macro_rules! formats {
    ($($format:ident: $module:ident::$model:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Format { $($format),* }

        impl Format {
            pub const ALL: &[Self] = &[$(Self::$format),*];
        }

        pub(crate) struct Layouts { $($module: $module::Layout),* }

        impl Layouts {
            pub fn survey(project: &Project<'_>) -> Self {
                Self { $($module: $module::Layout::survey(project)),* }
            }

            pub fn why_passed_over(&self, path: &str) -> Option<&'static str> {
                self.agent.why_passed_over(path)
            }

            /// `None` if the file is nothing to any format.
            pub fn roles(&self, path: &FilePath) -> Option<Roles> {
                let roles = Roles { $($module: self.$module.role(path)),* };
                ($(roles.$module.is_some())||*).then_some(roles)
            }
        }

        /// One file can be several things, as a skill that is also an adapter.
        #[derive(Default, PartialEq)]
        pub(crate) struct Roles { $($module: Option<$module::Role>),* }

        impl Roles {
            pub fn has(&self, format: Format) -> bool {
                match format { $(Format::$format => self.$module.is_some()),* }
            }
        }

        pub struct Models { $($module: Option<Box<$module::$model>>),* }

        impl Models {
            fn parse(input: &mut Input<'_>, roles: &Roles) -> Option<Self> {
                let models = Self {
                    $($module: roles.$module.as_ref().and_then(|role| $module::parse(input, role)).map(Box::new)),*
                };
                // Only a place that cannot be opened is read without a role.
                ($(models.$module.is_some())||* || *roles == Roles::default()).then_some(models)
            }

            fn has(&self, format: Format) -> bool {
                match format { $(Format::$format => self.$module.is_some()),* }
            }

            fn text_needed(&self) -> usize {
                0$(.max(self.$module.as_ref().map_or(0, |model| model.text_needed())))*
            }
        }

        $(impl Stored for $module::$model {
            const FORMAT: Format = Format::$format;

            fn within(models: &Models) -> Option<&Self> {
                models.$module.as_deref()
            }
        })*
    };
}

formats! {
    Converge: converge::ConvergeFile,
    Agent: agent::Definition,
    Tier: tier::TierFile,
    Persona: persona::Persona,
    Adapter: adapter::Adapter,
    Gate: gate::Instructions,
}
