//! The words of any text that could be paths, and what stands before each.

use unicode_normalization::char::is_combining_mark;

use crate::files::path;
use crate::span::{self, Span};
use crate::text::{head, tail};

/// No file system has longer paths.
const LONGEST_PATH: usize = 4096;
/// How far to look for the name of a variable, or the end of a link.
const NEARBY: usize = 256;

/// What a path's surroundings say of where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lead<'t> {
    Plain,
    /// The destination of a link, in which a space is `%20`.
    Link,
    /// After `@`.
    Import,
    /// After `cd`.
    Cd,
    /// After a variable or a placeholder, and a slash.
    Variable(&'t str),
    /// After a slash alone: the top of the project, or of the file system.
    Slash,
    /// Below the home folder.
    Home,
    Url,
    /// An entry in a drawing of a folder, or the `name/` above the entries.
    Drawn,
}

#[derive(Clone, Copy, Debug)]
pub struct Written<'t> {
    /// Without its lead.
    pub text: &'t str,
    pub lead: Lead<'t>,
    /// What the last `cd` of its command was given. Empty if that is not written out.
    pub after_cd: Option<&'t str>,
}

/// A `cd`, and how far its effect is sure to go.
struct Cd<'t> {
    folder: &'t str,
    until: usize,
}

/// The words of `text`, in order. Each of `odd_names` stays in one piece, whatever it is made of.
pub fn find<'t>(text: &'t str, odd_names: &[&str]) -> Vec<Written<'t>> {
    let (mut found, mut cd, mut url_end) = (Vec::new(), None::<Cd<'t>>, 0);
    let mut previous = "";
    for run in runs(text, odd_names) {
        let (before, word) = (&text[..run.start], &text[run]);
        let has_scheme = before.ends_with(':') && !before.ends_with("file:");
        if has_scheme && word.starts_with("//") && run.start >= url_end {
            let is_end = |c: char| c.is_whitespace() || "\"'`)>".contains(c);
            url_end = text[run.start..].find(is_end).map_or(text.len(), |it| run.start + it);
        }
        cd.take_if(|it| it.until <= run.start);
        let is_after_cd = matches!(previous, "cd" | "pushd")
            && matches!(&text[Span::of(previous, text).end..run.start], " " | " \"" | " '");
        let after_cd = cd.as_ref().map(|it| it.folder);
        previous = word;
        if matches!(word, "cd" | "pushd") && text[run.end..].starts_with(' ') {
            let until = cd.as_ref().map_or_else(|| end_of_cd(text, run.start), |it| it.until);
            cd = Some(Cd { folder: after_cd.unwrap_or_default(), until });
            continue;
        }
        for (mut lead, path) in read(text, run) {
            let mut after_cd = after_cd;
            if run.start < url_end {
                lead = Lead::Url;
            } else if is_after_cd && let Some(cd) = &mut cd {
                after_cd = after_cd.filter(|it| !it.is_empty());
                // A second `cd` starts from the first, which only a shell could follow.
                cd.folder = if lead == Lead::Plain && after_cd.is_none() { path } else { "" };
                lead = if lead == Lead::Plain { Lead::Cd } else { lead };
            }
            found.push(Written { text: path, lead, after_cd });
        }
    }
    found
}

/// The words of `text` that could be names, each with any `prefix:`. With `is_ascii`, a script
/// without spaces ends one.
pub fn names(text: &str, is_ascii: bool) -> impl Iterator<Item = &str> {
    let is_letter = move |c: char| {
        !(is_ascii && is_unspaced(c)) && (c.is_alphanumeric() || is_combining_mark(c))
    };
    let words =
        crate::text::runs(text, move |c| is_letter(c) || matches!(c, '-' | '_' | '.' | ':'));
    words.map(|it| it.trim_end_matches(['.', ':']).trim_start_matches(':'))
}

/// Whether `path` means itself in prose, in a shell, in YAML and in JSON.
pub fn is_plain(path: &str) -> bool {
    path.chars().all(|c| c.is_alphanumeric() || "/._-+@".contains(c) || is_combining_mark(c))
}

/// The relative path from `folder` to `target`.
pub fn between(folder: &str, target: &str) -> String {
    let way = pathdiff::diff_paths(format!("/{target}"), format!("/{folder}")).unwrap_or_default();
    if way.as_os_str().is_empty() { ".".to_owned() } else { path::slashed(&way) }
}

/// Whether `text` fits `pattern`, in which `*` stands for anything.
pub fn fits(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(first).and_then(|it| it.strip_suffix(last));
    let skip = |text: &'_ str, part: &str| Some(text.find(part)? + part.len());
    between.is_some_and(|between| {
        middle.split('*').try_fold(0, |at, part| Some(at + skip(&between[at..], part)?)).is_some()
    })
}

/// Chinese, Japanese, Korean and Thai put no space between a word and a Latin path.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{2e80}'..='\u{d7ff}')
}

/// `word` without a sentence in such a script that runs into its start or its end.
pub fn without_sentence(word: &str) -> &str {
    let rest = word.trim_start_matches(is_unspaced);
    let word = if rest.starts_with('/') || rest.is_empty() { word } else { rest };
    let name = word.rfind('/').map_or(0, |it| it + 1);
    let mut letters = word[name..].char_indices().skip_while(|(_, c)| is_unspaced(*c));
    letters.find(|(_, c)| is_unspaced(*c)).map_or(word, |(at, _)| &word[..name + at])
}

fn runs(text: &str, odd_names: &[&str]) -> Vec<Span> {
    let named = odd_names.iter().flat_map(|name| text.match_indices(name));
    let mut named: Vec<Span> = named.map(|(_, it)| Span::of(it, text)).collect();
    named.sort();
    let (mut runs, mut start, mut bracketed_until) = (Vec::new(), None, 0);
    for (at, c) in text.char_indices().chain([(text.len(), '\n')]) {
        if c == '<' && text[..at].ends_with("](") {
            let rest = head(&text[at..], NEARBY);
            bracketed_until = at + rest.find(['>', '\n']).unwrap_or(0);
        }
        let is_part = c.is_alphanumeric()
            || matches!(c, '/' | '.' | '_' | '-' | '*' | '%' | '+' | '@' | '~' | '\\')
            || !c.is_ascii() && is_combining_mark(c)
            || at < bracketed_until && !matches!(c, '<' | '#')
            || span::any_contains(&named, at);
        if is_part {
            start.get_or_insert(at);
        } else if let Some(start) = start.take().filter(|it| at - it <= LONGEST_PATH) {
            runs.push(Span::new(start, at));
        }
    }
    runs
}

/// The paths in one run. Beside slashes a backslash is an escape, and otherwise Windows' slash.
fn read(text: &str, run: Span) -> impl Iterator<Item = (Lead<'_>, &str)> {
    let word = text[run].trim_end_matches('\\');
    let has_escapes = word.contains('/');
    let parts = word.split(move |c| has_escapes && c == '\\').enumerate();
    parts.filter_map(move |(at, part)| {
        let part = if at > 0 { part.strip_prefix(['n', 't', 'r']).unwrap_or(part) } else { part };
        let (lead, path) = split_lead(text, without_markup(text, part));
        (!path.is_empty()).then_some((lead, path))
    })
}

/// Without emphasis, the full stop of its sentence, and a last name that a placeholder completes.
fn without_markup<'t>(text: &'t str, word: &'t str) -> &'t str {
    let after = &text[Span::of(word, text).end..];
    let is_tag = after.starts_with("</") || after.starts_with("<br");
    if after.starts_with(['{', '$', '<']) && !is_tag {
        return &word[..word.rfind('/').map_or(0, |it| it + 1)];
    }
    let without_stop = |word: &'t str| match word.trim_end_matches('.') {
        rest if rest.is_empty() || rest.ends_with('/') && word.len() - rest.len() == 2 => word,
        rest => rest,
    };
    let mut word = without_stop(word.trim_start_matches(['-', '+']));
    for mark in ["**", "__", "*", "_"] {
        let inner = word.strip_prefix(mark).and_then(|it| it.strip_suffix(mark));
        word = inner.filter(|it| !it.starts_with('/')).unwrap_or(word);
    }
    // Bold text of several words has its two marks on different ones.
    word = word.strip_prefix("**").filter(|it| !it.starts_with('/')).unwrap_or(word);
    word = word.strip_suffix("**").filter(|it| !it.ends_with('/')).unwrap_or(word);
    without_stop(word)
}

fn split_lead<'t>(text: &'t str, word: &'t str) -> (Lead<'t>, &'t str) {
    let before = tail(&text[..Span::of(word, text).start], NEARBY);
    let (first, rest) = word.split_once(['/', '\\']).unwrap_or((word, &word[word.len()..]));
    let rest = rest.trim_start_matches(['/', '\\']);
    let variable = if before.ends_with('$') || first == "**" || first.ends_with('%') {
        Some(first)
    } else if first.is_empty() {
        variable_at_end_of(before)
    } else {
        None
    };
    let is_link = ["](", "](<", "]: ", "]: <", "href=\"", "src=\""].map(|it| before.ends_with(it));
    let is_heading = before.ends_with('\n')
        && word.len() == first.len() + 1
        && text[Span::of(word, text).end..].starts_with('\n');
    match variable {
        Some(name) if name.contains("HOME") || name.contains("USERPROFILE") => (Lead::Home, rest),
        Some(name) => (Lead::Variable(name), rest),
        None if matches!(first, "~" | "@~") => (Lead::Home, rest),
        None if matches!(first, "" | "@") => (Lead::Slash, rest),
        None if is_link.contains(&true) => (Lead::Link, word),
        None if word.starts_with('@') => (Lead::Import, &word[1..]),
        None if before.trim_end_matches(' ').ends_with('─') || is_heading => (Lead::Drawn, word),
        None => (Lead::Plain, word),
    }
}

/// What `${NAME}`, `"$NAME"`, `$(command)` or `<name>` holds, if `before` ends in one.
fn variable_at_end_of(before: &str) -> Option<&str> {
    let unquoted = before.strip_suffix('"').map(|it| it.trim_end_matches('\\'));
    let inner = unquoted.unwrap_or(before);
    let line = inner.rsplit('\n').next()?;
    let opener = match line.chars().next_back()? {
        '}' => '{',
        '>' => '<',
        ']' => '[',
        ')' => '(',
        c if unquoted.is_some() && c.is_ascii_alphanumeric() => '$',
        _ => return None,
    };
    Some(line.rsplit_once(opener)?.1)
}

/// Where the command ends that has a `cd` at `at`. One that starts its line goes on below.
fn end_of_cd(text: &str, at: usize) -> usize {
    let before = tail(&text[..at], NEARBY).rsplit('\n').next().unwrap_or_default();
    let rest = head(&text[at..], LONGEST_PATH);
    let mut lines = rest.split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let closer = match before.trim_end().chars().next_back() {
        Some('(') => ")",
        Some('`') => "`",
        Some('"') => "\",",
        Some(_) => "\n",
        None => {
            let goes_on = |line: &&str| {
                let command = line.strip_prefix(before).unwrap_or_default();
                !command.trim().is_empty() && !command.starts_with("```")
            };
            return at + first.len() + lines.take_while(goes_on).map(str::len).sum::<usize>();
        }
    };
    at + first.find(closer).unwrap_or(first.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn leads(text: &str) -> Vec<(Lead<'_>, Option<&str>)> {
        let found = find(text, &[]).into_iter().filter(|it| it.text == "a/b.md");
        found.map(|it| (it.lead, it.after_cd)).collect()
    }

    #[test]
    fn a_path_is_found_whatever_surrounds_it() {
        for (text, lead) in [
            ("See **a/b.md**.", Lead::Plain),
            ("Bash(cat a/b.md:*)", Lead::Plain),
            (r#""one\na/b.md\"""#, Lead::Plain),
            ("${X:-a/b.md}", Lead::Plain),
            ("[x](a/b.md#top)", Lead::Link),
            ("[x]: <a/b.md>", Lead::Link),
            ("@a/b.md,", Lead::Import),
            ("$ROOT/a/b.md", Lead::Variable("ROOT")),
            (r#"\"$ROOT\"/a/b.md"#, Lead::Variable("ROOT")),
            ("${ROOT}/a/b.md", Lead::Variable("ROOT}")),
            ("Read(/a/b.md)", Lead::Slash),
            ("\"$HOME/a/b.md\"", Lead::Home),
            ("https://x.example/?p=a/b.md", Lead::Url),
            ("└── a/b.md", Lead::Drawn),
        ] {
            assert_eq!(leads(text), [(lead, None)], "{text}");
        }
    }

    #[test]
    fn a_cd_lasts_as_long_as_its_command() {
        for text in [
            "(cd pkg && cat a/b.md); cat a/b.md",
            "Run `cd pkg; cat a/b.md` on a/b.md",
            "cmd: cd \"pkg\" && cat a/b.md\nout: a/b.md",
            "cmd: |\n  cd pkg\n  cat a/b.md\nout: a/b.md",
        ] {
            assert_eq!(leads(text), [(Lead::Plain, Some("pkg")), (Lead::Plain, None)], "{text}");
        }
        assert_eq!(leads("cd $PKG && cat a/b.md"), [(Lead::Plain, Some(""))]);
    }

    #[test]
    fn a_star_stands_for_anything() {
        assert!(fits("a*", "a") && fits("*b*c*", "abxc") && fits("a*b*c", "abc"));
        assert!(!fits("a*a", "a") && !fits("*c*b*", "abc") && !fits("a", "ab"));
    }
}
