//! The steps that lose a database's data, and the consent that each of them needs.

use agentcloud_api::Secrets;
use agentcloud_protocol::split_urn;
use anyhow::{Result, bail, ensure};

use crate::printing::console::shell_word;
use crate::printing::findings::DataLoss;
use crate::printing::invocation::Invocation;
use crate::printing::prompt::{self, Consent, DECLINED};
use crate::reading::event_log::{EngineStep, Op};
use crate::reading::schema::DATABASE;
use crate::reading::state::{Resource, State};
use crate::reading::steps::Action;
use crate::reading::values::{SECRET, is_unknown};
use crate::running::secrets;
use crate::running::stack::Stack;

struct Plan<'a> {
    /// The plan's steps for databases.
    steps: Vec<&'a EngineStep>,
    /// The databases of the state, as it was before any refresh.
    held: Vec<&'a Resource>,
    invocation: &'a Invocation,
    /// The config's secrets. Pulumi masks them in its events, but not in the state or the saved plan.
    secrets: Secrets,
}

/// `None` if it is secret or not known yet.
fn name_of(database: &Resource) -> Option<&str> {
    database.text_input("name").filter(|_| !is_unknown(&database.inputs["name"]))
}

impl Plan<'_> {
    fn held(&self, database: &Resource) -> Option<&Resource> {
        self.held.iter().copied().find(|held| held.id == database.id)
    }

    fn created(&self) -> impl Iterator<Item = &Resource> + Clone {
        self.steps.iter().filter(|step| step.op == Op::Create).filter_map(|step| step.new.as_ref())
    }

    fn loss(&self, database: &Resource, action: Action, cause: String, way_to_keep: String) -> DataLoss {
        let platform_name = name_of(self.held(database).unwrap_or(database));
        let printable_name = platform_name.filter(|name| !self.secrets.occur_in(name));
        DataLoss {
            urn: database.urn.clone(),
            id: database.id.clone(),
            name: printable_name.unwrap_or(database.name()).to_owned(),
            platform_name: platform_name.map(str::to_owned),
            action,
            cause,
            way_to_keep,
        }
    }

    fn deleted(&self, old: &Resource) -> DataLoss {
        let is_its_replacement = |step: &&&EngineStep| {
            step.op == Op::Replace && step.old.as_ref().is_some_and(|own| (&own.urn, &own.id) == (&old.urn, &old.id))
        };
        let replacement = self.steps.iter().find(is_its_replacement);
        match replacement.and_then(|step| Some((step.reuses_object, step.new.as_ref()?))) {
            Some((false, new)) => return self.replaced(old, new),
            Some((true, _)) => {
                let cause = "would be deleted, as the program goes back to the database that it had before".into();
                return self.loss(old, Action::Delete, cause, "if it has any data, copy that out first".into());
            }
            None => {}
        }
        let forget = self.invocation.pulumi(&["state", "delete", &old.urn]);
        let mut way_to_keep = format!(
            "put it back into the program, or take it out of the stack and leave it on the platform with: {forget}"
        );
        let mut cause = "would be deleted, as the program no longer declares it".to_owned();
        let successor = self.created().find(|new| new.name() == old.name()).or(self.created().next());
        if old.delete {
            cause = "would be deleted, as an earlier update has replaced it".into();
            way_to_keep = "copy its data out first".into();
        } else if let Some(new) = successor {
            cause += &format!(", and {} would be made empty", new.name());
            way_to_keep = format!(
                "if {} is the same database, give it the option `aliases` with {}; otherwise {way_to_keep}",
                new.name(),
                old.urn
            );
        }
        self.loss(old, Action::Delete, cause, way_to_keep)
    }

    fn replaced(&self, old: &Resource, new: &Resource) -> DataLoss {
        // The event has the refreshed name. If Pulumi has masked part of that, use the name in the state.
        let held = self.held(old).unwrap_or(old);
        let now = old.text_output("name").filter(|name| !name.contains(SECRET)).or(name_of(held));
        let rename = now.zip(name_of(new)).filter(|(now, wanted)| now != wanted);
        let masked_rename = rename.map(|(now, wanted)| (self.secrets.scrub(now), self.secrets.scrub(wanted)));
        let (cause, way_to_keep) = match masked_rename {
            _ if held.inputs.get("projectId") != new.inputs.get("projectId") => {
                ("its project changes".into(), "leave its project as it was".into())
            }
            Some((now, wanted)) if name_of(held) == name_of(new) => (
                format!("it was renamed to {now} outside Pulumi"),
                format!("name it {now} in the program, or name it {wanted} again on the platform"),
            ),
            Some((now, wanted)) => (format!("its name changes to {wanted}"), format!("name it {now} in the program")),
            None => ("an option or `--replace` asks for that".into(), "leave out that option or flag".into()),
        };
        let way_to_keep = format!(
            "{way_to_keep}; or first apply the option `retainOnDelete` on its own, and give the new one another name"
        );
        self.loss(old, Action::Replace, format!("would be replaced, as {cause}"), way_to_keep)
    }

    /// A refresh drops a database that is gone, and the engine then plans a plain create.
    fn vanished(&self) -> Vec<DataLoss> {
        let in_plan = || self.steps.iter().filter_map(|step| step.old.as_ref());
        let is_there = |held: &Resource| in_plan().any(|old| old.id == held.id || (old.urn == held.urn && !old.delete));
        let gone = self.held.iter().filter(|held| !held.delete && !is_there(held));
        // With an alias, the new database has a different URN and perhaps a different name, so any new one may be it.
        let any_is_new = self.created().any(|new| self.held.iter().all(|held| held.urn != new.urn));
        let made_again = gone.filter(|gone| any_is_new || self.created().any(|new| new.urn == gone.urn));
        let cause = "was deleted outside Pulumi, and an empty one would be made in its place";
        let way_to_keep = "if the platform can restore it, do that first";
        made_again.map(|gone| self.loss(gone, Action::Create, cause.into(), way_to_keep.into())).collect()
    }

    fn losses(&self) -> Vec<DataLoss> {
        let deleted = self.steps.iter().filter_map(|step| step.deleted_object());
        let mut losses: Vec<_> = deleted.map(|old| self.deleted(old)).chain(self.vanished()).collect();
        losses.sort_by(|a, b| a.urn.cmp(&b.urn));
        losses
    }
}

/// `before` is the state before any refresh.
pub async fn find(
    stack: &Stack<'_>,
    steps: &[EngineStep],
    before: &State,
    invocation: &Invocation,
) -> Result<Vec<DataLoss>> {
    let mut plan = Plan {
        steps: steps.iter().filter(|step| step.r#type == DATABASE && step.op != Op::Refresh).collect(),
        held: before.resources.iter().filter(|held| held.r#type == DATABASE && held.holds_object()).collect(),
        invocation,
        secrets: Secrets::default(),
    };
    // Decrypting takes a run of Pulumi, which most plans can do without.
    if !plan.losses().is_empty() {
        plan.secrets = secrets::of_config(stack).await?;
    }
    Ok(plan.losses())
}

/// The words that identify this database among the plan's losses. Only the first may be printed.
fn names<'a>(loss: &'a DataLoss, all: &'a [DataLoss]) -> Vec<&'a str> {
    let words = |loss: &'a DataLoss| {
        let platform_name = loss.platform_name.as_deref().unwrap_or(&loss.name);
        [loss.name.as_str(), split_urn(&loss.urn).1, &loss.urn, &loss.id, platform_name]
    };
    let is_its_own = |word: &&str| all.iter().all(|other| other.id == loss.id || !words(other).contains(word));
    words(loss).into_iter().filter(is_its_own).collect()
}

/// Requires consent for each database by name, either in `allowed` or typed at the terminal.
pub async fn obtain_consent(losses: &[DataLoss], allowed: &[String], consent: Consent) -> Result<()> {
    let mut open: Vec<Vec<&str>> = losses.iter().map(|loss| names(loss, losses)).collect();
    open.retain(|names| !allowed.iter().any(|word| names.contains(&word.as_str())));
    if consent.given && !open.is_empty() {
        let flags: Vec<String> =
            open.iter().map(|names| format!("--allow-data-loss={}", shell_word(names[0]))).collect();
        bail!(
            "this would lose the data of {}, so it was not applied\n\
             hint: the plan says how to keep it. To lose it, pass {}",
            open.iter().map(|names| names[0]).collect::<Vec<_>>().join(", "),
            flags.join(" ")
        );
    }
    for names in open {
        let answer = prompt::ask(&format!("The data of {} will be lost. Type that name to go on:", names[0])).await?;
        ensure!(names.contains(&answer.as_str()), DECLINED);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_word_that_fits_two_databases_names_neither() {
        let loss = |parent: &str| DataLoss {
            urn: format!("urn:pulumi:s::p::{parent}$Database::db"),
            id: format!("prj/database/{parent}"),
            name: format!("{parent}-orders"),
            platform_name: None,
            action: Action::Delete,
            cause: String::new(),
            way_to_keep: String::new(),
        };
        let losses = [loss("a"), loss("b")];
        let yes = Consent { given: true };
        let refusal = obtain_consent(&losses, &["db".into(), "a-orders".into()], yes).await.unwrap_err().to_string();
        assert!(refusal.ends_with("pass --allow-data-loss=b-orders"), "{refusal}");
        obtain_consent(&losses, &[losses[0].urn.clone(), losses[1].id.clone()], yes).await.unwrap();
    }
}
