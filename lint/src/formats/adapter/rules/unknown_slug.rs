use super::prelude::*;

pub static RULE: Rule = Rule {
    id: "adapter/unknown-slug",
    severity: Some(Severity::Warning),
    fixes: Fixes::Unsafe,
    summary: "A link names a slug that is one typo away from a known one.",
    why: "Nothing checks a link until a run follows it, and then the run stops. The fix uses the \
          known slug. If the slug is right and lives only on the server, add it to `known-slugs` \
          under `[adapter]`.",
    silent: "The slug resembles no known one, since the server may hold it; or it differs only in a \
             number or in a word of under five letters, and the known one is not bundled.",
    bad: adapter!(contract!(forward "refine-serach")),
    good: adapter!(contract!(forward "refine-search")),
};

pub fn check(adapters: &Adapters<'_>, report: &mut Report<'_>) {
    for Entry { adapter, .. } in &adapters.files {
        let links = adapter.model.contracts.iter().flat_map(|it| &it.links).map(|link| &link.name);
        let names = links.filter(|name| name.scheme.is_some()).chain(adapter.model.header.names());
        for name in names {
            // Only as the root of a chain does an adapter name itself.
            let is_root = adapter.header.chain_root.as_ref() == Some(name);
            let Some(meant) =
                adapters.slug_meant_by(&name.slug).filter(|it| is_root || *it != adapter.slug)
            else {
                continue;
            };
            let (written, file) = (code(&name.slug), adapter.file);
            let message =
                format!("no known adapter has the slug {written}, but one has {}", code(meant));
            let edit = Edit::replace(name.slug_span, meant);
            report
                .add(file.at(name.slug_span), message)
                .help(format!(
                    "correct it or, if the server holds {written}, add that to `known-slugs`"
                ))
                .fix(Fix::new(format!("Use {}", code(meant)), file, [edit]));
        }
    }
}
