//! What a value that a host refuses was meant to be.

use itertools::Itertools;

use super::values::is_hex_colour;
use super::{Field, Fields};
use crate::engine::Safety;
use crate::formats::agent::hosts::{Reader, ToolStyle};
use crate::formats::agent::model::WordList;
use crate::near;
use crate::span::Span;
use crate::syntax::edit::{self, Edit};
use crate::syntax::{Node, Style};

pub(crate) struct Mend {
    /// The new value, to show.
    pub written: String,
    pub safety: Safety,
    pub edit: Edit,
}

impl<'a> Fields<'a> {
    pub fn mend(self, field: Field<'a>) -> Option<Mend> {
        let value = &field.entry.value;
        if value.style == Style::Borrowed {
            return None;
        }
        let mend = if field.key.has("x-tools") && self.owner.tools.is_some() {
            self.reshaped_tools(field).or_else(|| self.mended_scalar(field))?
        } else if value.is_null() {
            self.quoted_colour(field)?
        } else if value.is_list() {
            self.list_as_text(field)?
        } else {
            self.mended_scalar(field)?
        };
        let safety = if field.top.has("x-grants") { Safety::Unsafe } else { mend.safety };
        Some(Mend { safety, ..mend })
    }

    fn mended_scalar(self, Field { key, entry, .. }: Field<'a>) -> Option<Mend> {
        let value = &entry.value;
        let text = value.as_text().filter(|_| value.style != Style::Block)?.trim();
        let lower = text.to_lowercase();
        let bare = |written: &str| {
            let edit = Edit::replace(value.span, written);
            Some(Mend { written: written.to_owned(), safety: Safety::Safe, edit })
        };
        let string = |written: &str, safety| {
            Some(Mend {
                written: written.to_owned(),
                safety,
                edit: edit::set_string(value, written)?,
            })
        };
        if key.takes("boolean") {
            return match &*lower {
                "yes" | "on" | "true" => bare("true"),
                "no" | "off" | "false" => bare("false"),
                other => bare(near::near_miss(other, key.words())?),
            };
        }
        if key.takes("integer") || key.takes("number") {
            let number = crate::syntax::yaml::parse(text, 0).ok()?;
            let is_bare = number.as_text() == Some(text) && self.fits(key, &number);
            return bare(text).filter(|_| is_bare);
        }
        if key.takes("string") {
            return string(text, Safety::Safe);
        }
        if let Some(instead) = key.keyword("x-instead").and_then(|it| it[&lower].as_str()) {
            return string(instead, Safety::Unsafe);
        }
        let respelled = key.words().find(|word| near::is_respelling(text, word));
        let meant = respelled.or_else(|| near::near_miss(text, key.words()))?;
        string(meant, Safety::safe_if(near::is_sure_typo(text, meant)))
    }

    /// YAML takes `#FF5733` for a comment.
    fn quoted_colour(self, Field { key, entry, .. }: Field<'a>) -> Option<Mend> {
        let end = entry.value.span.end;
        let rest = Span::new(end, Span::line_at(self.text, end).end).trimmed(self.text);
        if !key.has("x-hex-colour")
            || !entry.value.span.is_empty()
            || !is_hex_colour(&self.text[rest])
        {
            return None;
        }
        let written = edit::double_quoted(&self.text[rest]);
        Some(Mend { edit: Edit::replace(rest, &written), written, safety: Safety::Safe })
    }

    fn list_as_text(self, field: Field<'a>) -> Option<Mend> {
        let list = &field.entry.value;
        if !field.key.takes("string") || self.owner.reader == Reader::Toml {
            return None;
        }
        let text = if field.key.has("x-comma-separated") {
            list.items().iter().map(Node::as_str).collect::<Option<Vec<_>>>()?.join(",")
        } else if list.style == Style::Flow && !self.text[list.span].contains('\n') {
            self.text[list.span].to_owned()
        } else {
            return None;
        };
        let written = edit::double_quoted(&text);
        let edit = self.rewrite(field, &format!(" {written}"))?;
        Some(Mend { written, safety: Safety::Safe, edit })
    }

    /// Another host's list of tools, in the shape and the names of this one.
    fn reshaped_tools(self, field: Field<'a>) -> Option<Mend> {
        let value = &field.entry.value;
        let is_list = value.one_or_many().iter().all(|it| it.as_str().is_some());
        if field.key.name != "tools" || value.is_null() || !is_list {
            return None;
        }
        let mut names = Vec::new();
        for word in WordList::new(self.text, field.entry).words {
            let own = self.own_names(word.text);
            if own.is_empty() {
                return None;
            }
            names.extend(own);
        }
        let names = names.iter().unique().map(|name| edit::yaml_string(name, true));
        let (written, text) = match self.owner.tools? {
            ToolStyle::Switches if value.as_str() == Some("*") => return None,
            ToolStyle::Switches => {
                let switches = names.map(|name| format!("{name}: true"));
                let switches =
                    ["\"*\": false".to_owned()].into_iter().chain(switches).collect_vec();
                (format!("{{{}}}", switches.join(", ")), format!("\n  {}", switches.join("\n  ")))
            }
            ToolStyle::Closed | ToolStyle::Open => {
                let list = format!("[{}]", names.format(", "));
                (list.clone(), format!(" {list}"))
            }
        };
        Some(Mend { written, safety: Safety::Unsafe, edit: self.rewrite(field, &text)? })
    }

    /// Puts `written` in place of all that follows the colon of a top-level key.
    fn rewrite(self, Field { key, entry, top }: Field<'a>, written: &str) -> Option<Edit> {
        let between = self.text.get(entry.key.span.end..entry.value.span.start)?;
        let is_plain = std::ptr::eq(key, top)
            && self.root.style == Style::Block
            && !between.contains(['&', '!'])
            && !edit::holds_comment(self.text, entry);
        let colon = entry.key.span.end + between.find(':')?;
        is_plain.then(|| Edit::replace(Span::new(colon + 1, entry.value.span.end), written))
    }
}
