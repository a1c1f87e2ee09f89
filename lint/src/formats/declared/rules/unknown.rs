//! `unknown-LINK`: a link leads to nothing.

use itertools::Itertools;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;

use super::{Voice, in_frontmatter};
use crate::engine::{Fix, Safety, Severity};
use crate::files::path;
use crate::formats::declared::index::{File, Graph, Neighbours, Target, nearest, written_path};
use crate::prose::{code, did_you_mean, series};

const MOST_RELATED: usize = 50;

pub(super) fn check(graph: &Graph<'_>, sort: usize, voice: &mut Voice<'_>) {
    let to = &graph.pack.links[sort].to;
    let nouns = series(graph.pack.item_names(to).map(str::to_owned), "or");
    let name_of = |link: usize| &*graph.links[link].found.name.text;
    let mut listings = FxHashMap::default();
    for file in &graph.files {
        let unknown = graph
            .links_in(file, sort)
            .filter(|it| graph.targets[*it] == Target::Unknown)
            .collect_vec();
        let Some(&first) = unknown.first() else { continue };
        let scopes = graph.seen_from(file, to);
        if scopes.iter().any(|it| graph.scopes[*it].is_incomplete)
            || !to.is_empty() && graph.is_cut_off(file)
        {
            continue;
        }
        if !to.is_empty() && scopes.iter().all(|it| graph.scopes[*it].members.is_empty()) {
            let could_define = scopes.first().is_some_and(|it| graph.scopes[*it].sort == to[0]);
            nothing_to_reach(graph, first, &nouns, could_define, voice);
            continue;
        }
        let by_name = unknown.into_iter().into_group_map_by(|it| name_of(*it));
        for (name, links) in by_name.into_iter().sorted_by_key(|(_, links)| links[0]) {
            let (message, meant) = if to.is_empty() {
                let meant = meant_path(graph, file, name, &mut listings);
                (
                    format!("{} does not exist", code(written_path(name))),
                    meant.map(|it| (it, Safety::Unsafe)),
                )
            } else {
                let meant = graph.nearest_in(&scopes, name);
                (
                    format!("there is no {nouns} {}", code(name)),
                    meant.map(|(it, safety)| (it.to_owned(), safety)),
                )
            };
            let hint = meant.as_ref().map(|(meant, _)| did_you_mean(meant));
            let finding = voice.say(graph.link_place(links[0]), name, message, hint);
            for other in links[1..].iter().take(MOST_RELATED) {
                finding.related(graph.link_place(*other), "also here");
            }
            finding.fix(meant.and_then(|(meant, safety)| fix(graph, file, &links, &meant, safety)));
        }
    }
}

/// One finding stands for all the links of the file.
fn nothing_to_reach(
    graph: &Graph<'_>,
    link: usize,
    nouns: &str,
    could_define: bool,
    voice: &mut Voice<'_>,
) {
    let (place, name) = (graph.link_place(link), &*graph.links[link].found.name.text);
    if !could_define {
        let message =
            format!("there is no {nouns} {}, nor a file that could define one", code(name));
        voice.say(place, name, message, None);
        return;
    }
    let message = format!(
        "no {nouns} was found for this file, so {} and its other links were not checked",
        code(name)
    );
    let finding = voice.report.add(place, message);
    finding
        .help("the file that should define them probably has another notation than the pack reads");
    finding.subject(name).at_most(Severity::Info);
}

fn meant_path(
    graph: &Graph<'_>,
    file: &File<'_>,
    link: &str,
    listings: &mut FxHashMap<String, Neighbours>,
) -> Option<String> {
    let written = written_path(link);
    let decoded = percent_decode_str(written).decode_utf8_lossy();
    let bases = [path::parent(&file.spec.file.path), ""];
    let folders = bases.iter().filter_map(|base| path::resolve(base, path::parent(&decoded)));
    let folders = folders.collect_vec();
    for folder in &folders {
        listings
            .entry(folder.clone())
            .or_insert_with(|| Neighbours::new(graph.tree.known_names_in(folder)));
    }
    let name = path::name(&decoded);
    let (meant, _) = nearest(name, folders.iter().flat_map(|it| listings[it].candidates(name)))?;
    let meant = if written.contains(' ') { meant.to_owned() } else { meant.replace(' ', "%20") };
    Some(
        [&written[..written.len() - path::name(written).len()], &meant, &link[written.len()..]]
            .concat(),
    )
}

fn fix(
    graph: &Graph<'_>,
    file: &File<'_>,
    links: &[usize],
    meant: &str,
    safety: Safety,
) -> Option<Fix> {
    let document = file.spec.file;
    let names = links.iter().map(|it| &graph.links[*it].found.name);
    let edits: Vec<_> =
        names.clone().map(|it| it.edit(document.text(), &it.text, meant)).collect::<Option<_>>()?;
    let safety = if names.clone().any(|it| it.is_of_whole_file()) {
        in_frontmatter(document, safety)
    } else {
        safety
    };
    Some(Fix::writing(meant, document, edits).safety(safety))
}
