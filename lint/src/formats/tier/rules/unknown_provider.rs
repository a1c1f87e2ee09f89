use crate::engine::prelude::*;
use crate::formats::tier::index::Tiers;

pub static RULE: Rule = Rule {
    id: "model/unknown-provider",
    severity: Some(Severity::Warning),
    fixes: Fixes::Mixed,
    summary: "`model_provider` or `default_provider` names no provider of the routing file.",
    why: "No tier can be resolved with it. The fix writes the provider that was meant, and is \
          safe if only case or separators differ.",
    silent: "There is no routing file, or the setting is empty, commented out or a template.",
    bad: "\
-- config/model-routing.yaml --
default_provider: antropic
providers:
  anthropic:
    cheap-fast: claude-haiku-4-5
",
    good: "\
-- config/model-routing.yaml --
default_provider: anthropic
providers:
  anthropic:
    cheap-fast: claude-haiku-4-5
",
};

pub fn check(tiers: &Tiers<'_>, report: &mut Report<'_>) {
    let Some((routing_file, routing)) = tiers.routing().filter(|_| tiers.runs()) else { return };
    let providers = || routing.providers.keys().map(String::as_str);
    for (_, written) in tiers.provider_settings() {
        let Some(name) = written.literal().filter(|it| !routing.providers.contains_key(*it)) else {
            continue;
        };
        let meant = super::Candidates::new(providers()).meant_by(name);
        let help = match meant {
            Some((provider, _)) => did_you_mean(provider),
            None => format!(
                "add a block for it under `providers`, or use {}",
                prose::one_of(providers())
            ),
        };
        let message = format!(
            "{} is not a provider in {}, so it gives no tier a model",
            code(name),
            routing_file.path
        );
        report
            .add(written.place(), message)
            .help(help)
            .fix(meant.and_then(|(provider, safety)| super::respell(safety, &written, provider)));
    }
}
