//! Conflicts, each with the commands that resolve it.

use agentcloud_protocol::Id;
use anyhow::{Result, bail};

use super::early_listings::EarlyListings;
use super::other_stacks;
use super::ownership::{self, Taken};
use crate::printing::findings::Conflict;
use crate::printing::report::Report;
use crate::reading::event_log::{EngineStep, Op};
use crate::reading::fates::TakeBack;
use crate::reading::state::{Resource, STACK, State};
use crate::running::secrets;
use crate::running::stack::Stack;

fn words<const N: usize>(words: [&str; N]) -> Vec<String> {
    words.map(str::to_owned).into()
}

/// The `pulumi import` arguments that put the object under this resource's URN. `None` if the resource's parent or
/// provider is not in the stack yet.
fn import_command(resource: &Resource, id: &str, flags: &[&str], state: &State) -> Option<Vec<String>> {
    let mut command: Vec<String> = ["import"].iter().chain(flags).map(|word| word.to_string()).collect();
    for (flag, urn) in [("parent", resource.parent.as_str()), ("provider", resource.provider_urn())] {
        let (kind, name) = agentcloud_protocol::split_urn(urn);
        if !(urn.is_empty() || kind == STACK || (flag == "provider" && name.starts_with("default"))) {
            state.resources.iter().find(|held| held.urn == urn)?;
            command.extend([format!("--{flag}"), format!("{flag}={urn}")]);
        }
    }
    command.extend([resource.name(), id].iter().any(|word| word.starts_with('-')).then(|| "--".into()));
    command.extend(words([&resource.r#type, resource.name(), id]));
    Some(command)
}

/// Masks the config's secrets in each conflict's ID, since the ID of a `Secret` is the key that the program gave it.
pub async fn masked(stack: &Stack<'_>, mut conflicts: Vec<Conflict>) -> Result<Vec<Conflict>> {
    if conflicts.is_empty() {
        return Ok(conflicts);
    }
    let secrets = secrets::of_config(stack).await?;
    for conflict in &mut conflicts {
        let Some(id) = Id::split(&conflict.id) else { continue };
        let masked_id = Id { bare: &secrets.scrub(id.bare), ..id }.to_string();
        for word in conflict.remedy.iter_mut().flatten().filter(|word| **word == conflict.id) {
            word.clone_from(&masked_id);
        }
        conflict.id = masked_id;
    }
    Ok(conflicts)
}

/// Looks up the objects that these steps would create. An error may quote a name, so it is masked too.
async fn look_up<'a>(
    stack: &Stack<'_>,
    steps: &'a [EngineStep],
    state: &State,
    early: EarlyListings,
    report: &mut Report,
) -> Result<Vec<Taken<'a>>> {
    match ownership::taken(stack, steps, state, early, report).await {
        Ok(found) => Ok(found),
        Err(error) => bail!(secrets::of_config(stack).await?.scrub(&format!("{error:#}"))),
    }
}

/// An object that another stack holds must never be imported: either stack could then delete it.
async fn with_other_stacks(stack: &Stack<'_>, mut conflicts: Vec<Conflict>) -> Result<Vec<Conflict>> {
    let outside = conflicts.iter().filter(|conflict| conflict.held_as.is_none());
    let holders = other_stacks::holders(stack, outside.map(|conflict| conflict.id.as_str()).collect()).await?;
    for conflict in &mut conflicts {
        if let Some(holder) = holders.get(&conflict.id) {
            conflict.held_by = Some(holder.stack.clone());
            conflict.held_as = Some(holder.urn.clone());
            conflict.left_behind = false;
            conflict.remedy =
                vec![words(["state", "move", "--source", &holder.stack, "--dest", &stack.pulumi.stack, &holder.urn])];
        }
    }
    Ok(conflicts)
}

/// Finds the objects that these steps would create, but that exist already. Each is either a conflict or a take-back.
/// Conflicts in `known` are left out.
pub async fn of_plan(
    stack: &Stack<'_>,
    steps: &[EngineStep],
    state: &State,
    known: &[Conflict],
    early: EarlyListings,
    report: &mut Report,
) -> Result<(Vec<Conflict>, Vec<TakeBack>)> {
    let mut found = look_up(stack, steps, state, early, report).await?;
    found.retain(|taken| known.iter().all(|known| known.id != taken.conflict.id));
    let with_remedy = |Taken { wanted, conflict, .. }: &Taken| {
        let is_new = state.resources.iter().all(|held| held.urn != wanted.urn);
        let import = import_command(wanted, &conflict.id, &["--generate-code=false"], state).filter(|_| is_new);
        Conflict { remedy: Vec::from_iter(import), ..conflict.clone() }
    };
    let checked = with_other_stacks(stack, found.iter().map(with_remedy).collect()).await?;

    let mut conflicts = Vec::new();
    let mut take_backs = Vec::new();
    for (taken, conflict) in found.iter().zip(checked) {
        // The provider cannot see that another stack has imported a retained object since.
        match taken.is_its_former_object && conflict.held_by.is_none() {
            true => take_backs.push(TakeBack { urn: conflict.urn, id: conflict.id }),
            false => conflicts.push(conflict),
        }
    }
    Ok((conflicts, take_backs))
}

/// Finds the objects that a killed update created but never recorded. It reads the state's pending operations, since
/// only those have the generated names.
pub async fn left_behind(stack: &Stack<'_>, state: &State, report: &mut Report) -> Result<Vec<Conflict>> {
    let as_step = |resource: &Resource| EngineStep {
        op: Op::Create,
        urn: resource.urn.clone(),
        r#type: resource.r#type.clone(),
        old: None,
        new: Some(resource.clone()),
        detailed_diff: Default::default(),
        diffs: Vec::new(),
        replaced_by: Vec::new(),
        logical: true,
        reuses_object: false,
    };
    let steps: Vec<EngineStep> = state.pending_creates().map(as_step).collect();
    if steps.is_empty() {
        return Ok(Vec::new());
    }
    let found = look_up(stack, &steps, state, EarlyListings::default(), report).await?;
    let made = found.into_iter().filter(|taken| taken.conflict.held_as.is_none() && taken.conflict.collision.is_none());
    let conflicts = made.map(|Taken { wanted, conflict, .. }| Conflict {
        remedy: recovery(wanted, &conflict.id, state),
        left_behind: true,
        ..conflict
    });
    with_other_stacks(stack, conflicts.collect()).await
}

fn recovery(made: &Resource, id: &str, state: &State) -> Vec<Vec<String>> {
    let import = |resource: &Resource| {
        let protect = format!("--protect={}", resource.protect);
        import_command(resource, id, &["--yes", "--skip-preview", "--generate-code=false", &protect], state)
    };
    if state.resources.iter().all(|held| held.urn != made.urn) {
        return Vec::from_iter(import(made));
    }
    // It was a replacement, and the old resource still has the URN. So import it under a spare name, and destroy that.
    let prefix: Vec<&str> = made.urn.splitn(3, "::").take(2).collect();
    let urn = format!("{}::{}::{}-left-behind", prefix.join("::"), made.r#type, made.name());
    let spare = Resource { urn, parent: String::new(), protect: false, ..made.clone() };
    let destroy = words(["destroy", "--yes", "--skip-preview", "--target", &spare.urn]);
    import(&spare).map(|import| vec![import, destroy]).unwrap_or_default()
}
