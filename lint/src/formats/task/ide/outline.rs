//! The parts of a task, a manifest or a parameter file.

use super::{Site, icon_of};
use crate::engine::ide_prelude::*;
use crate::formats::task::model::{Checks, Content, Contract, Var};
use crate::syntax::Text;

impl Site<'_, '_> {
    pub(super) fn outline(&self) -> Vec<Outline> {
        match (&self.spec.model.content, self.task) {
            (Content::Task(model), Some(task)) => vec![Outline {
                kind: icon_of(task),
                name: task.name.to_owned(),
                detail: model.contract.title.as_deref().map(str::to_owned),
                span: Span::new(0, self.text().len()),
                name_span: task.place().span,
                children: of_contract(&model.contract),
            }],
            (Content::Manifest(manifest), _) => {
                let entries = manifest.listings.iter().flatten().map(|it| Outline {
                    span: it.contract.span(),
                    children: of_contract(&it.contract),
                    ..leaf(Icon::Function, &it.name, "task")
                });
                let vars = manifest.vars.iter().map(|it| leaf(Icon::Variable, it, "var"));
                in_file_order(entries.chain(vars).chain(of_checks(&manifest.checks)))
            }
            (Content::Params(params), _) => of_vars(&params.vars).collect(),
            (Content::Goal(goal), _) => of_checks(&goal.checks).collect(),
            _ => Vec::new(),
        }
    }
}

fn of_contract(contract: &Contract) -> Vec<Outline> {
    let lists = [(&contract.inputs, "input"), (&contract.outputs, "output")];
    let paths = lists.into_iter().flat_map(|(list, what)| {
        list.entries.iter().map(move |it| leaf(Icon::File, &it.written, what))
    });
    let edges = contract.dependencies.iter().map(|it| leaf(Icon::Function, &it.name, "dependency"));
    let checks = of_checks(&contract.checks).chain(of_checks(&contract.halt_checks));
    in_file_order(paths.chain(edges).chain(checks).chain(of_vars(&contract.vars)))
}

fn of_checks(checks: &Checks) -> impl Iterator<Item = Outline> {
    checks.commands.iter().map(|check| {
        let name = check.id.as_ref().unwrap_or(&check.cmd);
        Outline { span: name.span().join(check.cmd.span()), ..leaf(Icon::Section, name, "check") }
    })
}

fn of_vars(vars: &[Var]) -> impl Iterator<Item = Outline> {
    vars.iter().map(|it| leaf(Icon::Variable, &it.name, "var"))
}

fn leaf(kind: Icon, name: &Text, detail: &str) -> Outline {
    Outline::new(kind, name.trim(), name.span(), name.span()).with_detail(detail)
}

fn in_file_order(parts: impl Iterator<Item = Outline>) -> Vec<Outline> {
    parts.sorted_by_key(|it| it.span).collect()
}
