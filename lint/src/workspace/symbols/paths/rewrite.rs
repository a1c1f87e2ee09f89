//! Writing a path anew, in the way that it was written.

use itertools::Itertools;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::resolve::{Anchor, Reference, decoded};
use crate::engine::Moves;
use crate::files::path;
use crate::span::Span;
use crate::syntax::edit::Edit;
use crate::syntax::paths::{self, Lead};
use crate::text::{around, tail};

/// What ends the destination of a link, or means something in it.
const ENDS_A_LINK: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'#')
    .add(b'?')
    .add(b'%')
    .add(b'"');
const QUOTES: [char; 3] = ['"', '\'', '`'];
const LONGEST_LABEL: usize = 256;

/// The edits that keep `reference` in `text` right, which may be none. `None` if no edit can.
pub(super) fn edits(text: &str, reference: &Reference<'_>, moves: &Moves<'_>) -> Option<Vec<Edit>> {
    let Reference { written, file, base, anchor, target } = reference;
    let (new_file, new_target) = (moves.after(file), moves.after(target));
    let spelled = decoded(written.text);
    let leads_there = |base: &str| path::resolve(base, &spelled).as_ref() == Some(&new_target);
    let mut new_base = match anchor {
        Anchor::File => path::parent(&new_file).to_owned(),
        Anchor::Above | Anchor::Elsewhere => moves.after(base),
    };
    let has_left = *anchor == Anchor::Above && !path::is_within(&new_file, &new_base);
    let is_right = match has_left {
        true => path::ancestors(&new_file).any(leads_there),
        false => leads_there(&new_base),
    };
    if is_right {
        return Some(Vec::new());
    }
    let is_out = !path::is_within(&new_target, &new_base);
    let is_dotted = spelled.starts_with("./") || spelled.starts_with("../");
    // Such a path is best read from the top of the project.
    let is_astray = has_left || is_out && !is_dotted && new_base != path::parent(&new_file);
    match written.lead {
        // A drawing shows one folder, and is right enough until a name in it changes.
        Lead::Drawn
            if has_left || path::parent(&new_target) != moves.after(path::parent(target)) =>
        {
            return Some(Vec::new());
        }
        Lead::Variable(name) if has_left || is_out && name.contains("PLUGIN_ROOT") => return None,
        // `../` alone may be a program's own folder, or only text that it looks for.
        Lead::Plain | Lead::Cd if spelled.trim_matches(['.', '/']).is_empty() => return None,
        Lead::Home | Lead::Slash if has_left || is_out => return None,
        Lead::Link | Lead::Import if has_left => new_base = path::parent(&new_file).to_owned(),
        Lead::Plain | Lead::Cd if written.after_cd.is_none() && is_astray => new_base.clear(),
        _ => {}
    }
    let mut way = paths::between(&new_base, &new_target);
    let keeps_dot = spelled.starts_with("./") || is_dotted && !path::is_markdown(file);
    if keeps_dot && !way.starts_with("../") && !matches!(&*way, "." | "..") {
        way.insert_str(0, "./");
    }
    let edit = replacement(text, reference, &way)?;
    Some(label(text, reference, &new_target).into_iter().chain([edit]).collect())
}

/// Replaces only the steps that differ, so that the others keep their spelling.
fn replacement(text: &str, reference: &Reference<'_>, way: &str) -> Option<Edit> {
    let written = reference.written.text;
    let old = written.split(['/', '\\']).filter(|it| !it.is_empty()).collect_vec();
    let new = way.split('/').collect_vec();
    let is_same = |(old, new): &(&&str, &&str)| decoded(old) == **new;
    let most = old.len().min(new.len()).checked_sub(1)?;
    let start = old.iter().zip(&new).take_while(is_same).count().min(most);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(is_same).count().min(most - start);
    let span = Span::of(old[start], text).join(Span::of(old[old.len() - 1 - end], text));
    let slash = ["\\\\", "\\"].into_iter().find(|it| written.contains(it)).unwrap_or("/");
    let steps = new[start..new.len() - end].iter().map(|it| escaped(text, reference, it));
    Some(Edit::replace(span, steps.collect::<Option<Vec<_>>>()?.join(slash)))
}

/// `None` where a space or the like would split the path, or make a command of it.
fn escaped(text: &str, reference: &Reference<'_>, step: &str) -> Option<String> {
    let written = reference.written;
    let (before, after) = around(text, written.text);
    let is_encoded = written.text.contains('%') && decoded(written.text) != written.text;
    let is_enclosed = before.ends_with("](<")
        || QUOTES.iter().any(|it| before.ends_with(*it) && after.starts_with(*it));
    let is_inert = step
        .chars()
        .all(|c| c == ' ' || "()&,".contains(c) || paths::is_plain(c.encode_utf8(&mut [0; 4])));
    if paths::is_plain(step)
        || is_inert && !is_encoded && (is_enclosed || written.text.contains(' '))
    {
        Some(step.to_owned())
    } else if written.lead == Lead::Link || is_encoded {
        Some(utf8_percent_encode(step, ENDS_A_LINK).to_string())
    } else {
        None
    }
}

/// A link whose label is the name of its file, or of its skill, goes on showing it.
fn label(text: &str, reference: &Reference<'_>, new_target: &str) -> Option<Edit> {
    let before = tail(around(text, reference.written.text).0, LONGEST_LABEL);
    let label = before.strip_suffix("](")?.rsplit_once('[')?.1.trim_matches(['`', '*']);
    let names: [fn(&str) -> &str; 3] = [path::name, path::stem, |it| path::name(path::parent(it))];
    let new = names.iter().find(|name| name(&reference.target) == label)?(new_target);
    let is_new = !label.is_empty() && new != label && !new.is_empty() && paths::is_plain(new);
    is_new.then(|| Edit::replace(Span::of(label, text), new))
}
