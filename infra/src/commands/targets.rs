//! `--target` and `--replace`: from names in the program to URNs, and from those to Pulumi's flags.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};

use super::arguments::TargetOptions;
use crate::checks::saved_plan::Targets;
use crate::printing::report::Report;
use crate::reading::events::Operation;
use crate::reading::state::{Resource, State};
use crate::reading::steps::{Action, Step};
use crate::running::stack::Stack;

fn named<'a>(word: &'a str, among: &'a [Resource]) -> impl Iterator<Item = &'a Resource> {
    among.iter().filter(move |found| found.is_declared() && (found.urn == word || found.name() == word))
}

fn only_urn(flag: &str, word: &str, among: &[Resource], place: &str) -> Result<String> {
    let urns: BTreeSet<&str> = named(word, among).map(|found| found.urn.as_str()).collect();
    match Vec::from_iter(urns)[..] {
        [] => bail!("{flag} {word} names no resource of {place}\nhint: give its name in the program, or its URN"),
        [urn] => Ok(urn.to_owned()),
        ref several => bail!("{flag} {word} fits several resources\nhint: give one of these:\n{}", several.join("\n")),
    }
}

/// Pulumi's `--target` does not include a component's children, but a user who names a component means them too.
fn add_members(urns: &mut BTreeSet<String>, among: &[Resource]) {
    let mut parents: Vec<&Resource> = among.iter().filter(|it| !it.custom && urns.contains(&it.urn)).collect();
    while let Some(parent) = parents.pop() {
        parents.extend(among.iter().filter(|it| it.parent == parent.urn && urns.insert(it.urn.clone())));
    }
}

impl Targets {
    pub async fn resolve(
        options: &TargetOptions,
        stack: &Stack<'_>,
        state: &State,
        report: &mut Report,
    ) -> Result<Self> {
        let mut known = state.resources.clone();
        let to_replace = options.replace.iter().map(|word| only_urn("--replace", word, &known, "the stack"));
        let replace: BTreeSet<String> = to_replace.collect::<Result<_>>()?;

        if let Some(component) = known.iter().find(|held| !held.custom && replace.contains(&held.urn)) {
            bail!(
                "{} is a component, and --replace takes only single resources\nhint: name each of its resources",
                component.name()
            );
        }

        // New resources and a component's new children are not in the state, so a preview has to find them.
        if options.target.iter().any(|word| named(word, &known).all(|found| !found.custom)) {
            let arguments = ["preview", "--refresh=false"];
            let preview = stack.pulumi.operate(Operation::Preview, "finding the targets", &arguments).await?;
            report.record(&preview)?;
            known.extend(preview.begun.into_iter().filter_map(|step| step.new));
        }
        let targeted = options.target.iter().map(|word| only_urn("--target", word, &known, "the stack or the program"));
        let mut only: BTreeSet<String> = targeted.collect::<Result<_>>()?;
        add_members(&mut only, &known);
        if !only.is_empty() {
            // Pulumi skips a replacement that is not also a target.
            only.extend(replace.iter().cloned());
        }
        if let Some(urn) = only.iter().chain(&replace).find(|urn| urn.contains('*')) {
            bail!("Pulumi would take the * in {urn} for a pattern, which may fit other resources");
        }
        Ok(Self { only, replace })
    }

    pub fn flags(&self) -> Vec<String> {
        let only = self.only.iter().map(|urn| format!("--target={urn}"));
        only.chain(self.replace.iter().map(|urn| format!("--replace={urn}"))).collect()
    }

    /// The targets for the next round, without the replacements that are done.
    pub fn after(mut self, done: &[Step]) -> Self {
        self.replace.retain(|urn| done.iter().all(|step| step.urn.as_ref() != Some(urn)));
        self
    }

    /// Fails if a `--replace` had no effect. Pulumi silently ignores it for a resource that is only read, for example.
    pub fn ensure_followed(&self, steps: &[Step], report: &mut Report) -> Result<()> {
        for urn in &self.replace {
            let makes_anew = |step: &Step| matches!(step.action, Action::Replace | Action::Create | Action::TakeBack);
            ensure!(
                steps.iter().any(|step| step.urn.as_ref() == Some(urn) && makes_anew(step)),
                "Pulumi would not replace {urn}\nhint: --replace takes a resource that the program declares and the stack owns"
            );
        }
        if !self.only.is_empty() {
            report.warn("this plan has only its targets, so other resources may differ from the program");
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resource(kind: &str, name: &str, parent: &str) -> Resource {
        let urn = format!("urn:pulumi:s::p::{kind}::{name}");
        let custom = kind != "Component";
        Resource { urn, custom, parent: parent.into(), r#type: kind.into(), ..Resource::default() }
    }

    #[test]
    fn a_name_that_fits_two_resources_names_neither() {
        let both = [resource("Component", "shop", ""), resource("Service", "shop", "")];
        let refusal = only_urn("--target", "shop", &both, "the stack").unwrap_err().to_string();
        assert!(both.iter().all(|found| refusal.contains(&found.urn)), "{refusal}");
        assert_eq!(only_urn("--target", &both[1].urn, &both, "the stack").unwrap(), both[1].urn);
    }

    #[test]
    fn a_component_stands_for_its_members_at_any_depth() {
        let outer = resource("Component", "outer", "");
        let inner = resource("Component", "inner", &outer.urn);
        let all = [resource("Job", "deep", &inner.urn), inner, outer.clone(), resource("Job", "apart", "")];
        let mut urns = BTreeSet::from([outer.urn]);
        add_members(&mut urns, &all);
        assert_eq!(urns, all[..3].iter().map(|found| found.urn.clone()).collect());
    }
}
