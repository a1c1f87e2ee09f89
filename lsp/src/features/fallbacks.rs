//! Answers cut down to what the client has said that it understands.

use serde_json::json;
use tower_lsp_server::ls_types::*;

use crate::capabilities::Abilities;

/// Its one argument is the workspace edit of a code action.
pub const APPLY_EDIT: &str = "spec-lint.applyEdit";

pub fn actions(offered: CodeActionResponse, abilities: Abilities) -> CodeActionResponse {
    let mut actions = Vec::new();
    for offer in offered {
        let CodeActionOrCommand::CodeAction(mut action) = offer else {
            actions.push(offer);
            continue;
        };
        if abilities.action_literals {
            action.is_preferred.take_if(|_| !abilities.preferred_actions);
            actions.push(action.into());
        } else if abilities.applies_edits {
            let arguments = Some(vec![json!(action.edit)]);
            actions.push(Command::new(action.title, APPLY_EDIT.into(), arguments).into());
        }
    }
    actions
}

pub fn completions(mut response: CompletionResponse, abilities: Abilities) -> CompletionResponse {
    let (CompletionResponse::Array(items) | CompletionResponse::List(CompletionList { items, .. })) =
        &mut response;
    for item in items {
        item.insert_text_mode.take_if(|_| !abilities.insert_modes);
        if !abilities.all_completion_kinds {
            item.kind = item.kind.map(early_completion_kind);
        }
        if !abilities.marked_up_completion
            && let Some(Documentation::MarkupContent(markup)) = &item.documentation
        {
            item.documentation = Some(Documentation::String(markup.value.clone()));
        }
    }
    response
}

/// The nearest kind in the first version of the protocol.
fn early_completion_kind(kind: CompletionItemKind) -> CompletionItemKind {
    match kind {
        CompletionItemKind::FOLDER => CompletionItemKind::FILE,
        CompletionItemKind::ENUM_MEMBER
        | CompletionItemKind::CONSTANT
        | CompletionItemKind::STRUCT
        | CompletionItemKind::EVENT
        | CompletionItemKind::OPERATOR
        | CompletionItemKind::TYPE_PARAMETER => CompletionItemKind::VALUE,
        early => early,
    }
}
