//! The instruction files of a Shards workflow.
//!
//! The gate hook never reads these files. It parses the model's last message, which the model
//! copies from them, so markers are read here as the hook would read that copy.

mod attributes;
mod auto_verify;
mod body;
mod consultations;
mod layout;
mod markers;
mod menus;
pub mod phases;
mod profile;
mod references;
pub mod vocabulary;

use std::sync::Arc;

pub use attributes::{Attribute, Attributes};
pub use auto_verify::{AUTO_CLOSER, AUTO_OPENER, AutoVerify};
pub use consultations::value_start as consultation_value_start;
pub(crate) use layout::Layout;
pub use layout::{Part, Role};
pub use markers::{CLOSER, Ending, Gate, Marker, OPENER, StrayCloser, undecorated};
pub use menus::RepeatedKey;
pub use profile::Profile;
pub use references::{Base, Reference};

use crate::engine::{Input, Model};
use crate::span::{Span, Spanned};
use crate::syntax::markdown;
use crate::text::holds;
use body::Body;

/// The folder of an agent root that holds what agents load on demand.
pub const SPECIFIC: &str = "specific_instructions";
pub const CHECKLIST: &str = "validation_checklist.md";

pub struct Instructions {
    pub role: Role,
    /// `None` for a file that shows no sign of Shards by itself, as nearly all in `.claude` do.
    /// The index reads it after all if another file of its root has a gate.
    pub content: Option<Arc<Content>>,
}

impl Model for Instructions {
    fn text_needed(&self) -> usize {
        0
    }
}

/// All that the rules need of one file. Each list is in file order.
#[derive(Default)]
pub struct Content {
    pub profile: Option<Profile>,
    pub gates: Vec<Gate>,
    pub stray_closers: Vec<StrayCloser>,
    /// The id after each `::GATE::`, in examples too.
    pub shown_ids: Vec<String>,
    pub auto_verifies: Vec<AutoVerify>,
    /// The names given as `subagent_type`.
    pub consultations: Vec<Spanned<String>>,
    pub references: Vec<Reference>,
    pub repeated_keys: Vec<RepeatedKey>,
    /// The phase files that a table marks as having no gate.
    pub ungated_phases: Vec<String>,
    /// The line breaks that end the file.
    pub tail: Span,
    /// Whether a first gate, added there, would land in a code block that is never closed.
    pub ends_in_code: bool,
}

impl Content {
    pub fn read(text: &str) -> Self {
        let body = Body::new(text);
        let (gates, stray_closers) = markers::read(&body);
        Self {
            profile: Profile::read(text),
            ends_in_code: gates.is_empty() && markdown::unclosed_fence(text, body.start).is_some(),
            gates,
            stray_closers,
            shown_ids: markers::shown_ids(&body),
            auto_verifies: auto_verify::read(&body),
            consultations: consultations::read(&body),
            references: references::read(&body),
            repeated_keys: menus::repeated_keys(&body),
            ungated_phases: phases::ungated(&body),
            tail: Span::new(text.trim_end_matches('\n').len(), text.len()),
        }
    }

    /// Whether the file has a gate, be it a template in code or one with a misspelled opener.
    pub fn shows_gate(&self) -> bool {
        !self.gates.is_empty()
            || !self.shown_ids.is_empty()
            || self.stray_closers.iter().any(|it| it.meant_opener.is_some())
    }
}

pub(crate) fn parse(input: &mut Input<'_>, role: &Role) -> Option<Instructions> {
    let text = input.text;

    let content = match role.part {
        Part::Guide => {
            let references = holds(text, SPECIFIC).then(|| references::in_tables(&Body::new(text)));
            Some(Content {
                references: references.filter(|it| !it.is_empty())?,
                ..Content::default()
            })
        }
        _ => (role.is_shards || holds(text, OPENER)).then(|| Content::read(text)),
    };
    Some(Instructions { role: *role, content: content.map(Arc::new) })
}

/// Whether a value or path stands for whatever the model fills in.
pub fn is_placeholder(written: &str) -> bool {
    written.contains(['<', '{', '$', '*', '…']) || written.contains("...")
}
