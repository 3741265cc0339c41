//! Finds the objects that a plan would create, but that exist already.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use serde_json::{Map, Value};

use crate::checks::early_listings::{EarlyListings, SINGLE_LOOKS};
use crate::checks::providers;
use crate::printing::findings::{Collision, Conflict};
use crate::printing::report::Report;
use crate::reading::diagnostic::Diagnostic;
use crate::reading::event_log::{EngineStep, Op};
use crate::reading::schema::{RULE, ResourceSchema, Schema};
use crate::reading::state::{Resource, State};
use crate::reading::values::{is_secret, is_unknown};
use crate::running::plugin::{Listed, Plugin, all_of};
use crate::running::stack::Stack;

/// An object that the plan would create, and that therefore must not exist yet.
struct Claim<'a, 's> {
    step: &'a EngineStep,
    wanted: &'a Resource,
    of_type: &'s ResourceSchema,
    /// The IDs of the objects that the plan deletes before this step.
    freed: &'s [&'a str],
}

/// An existing object that has the name which a planned resource needs.
pub struct Taken<'a> {
    pub wanted: &'a Resource,
    pub conflict: Conflict,
    /// The resource had this object before, so the provider takes it back.
    pub is_its_former_object: bool,
}

/// The provider's hidden input that lists the objects which a resource has replaced.
const REPLACED: &str = "__replaced";

/// The query for the plugin's `List` call. An unset input is sent as null, which matches only objects that lack it.
fn query<'a>(resource: &Resource, inputs: impl IntoIterator<Item = &'a str>) -> Map<String, Value> {
    let filter = |name: &str| (name.to_owned(), resource.inputs.get(name).cloned().unwrap_or_default());
    inputs.into_iter().chain(["projectId"]).map(filter).collect()
}

impl<'a, 's> Claim<'a, 's> {
    fn of(step: &'a EngineStep, schema: &'s Schema, freed: &'s [&'a str]) -> Option<Self> {
        let of_type = schema.resources.get(&step.r#type)?;
        let wanted = step.new.as_ref()?;
        let makes_an_object = match (&step.op, &step.old) {
            (Op::Create | Op::CreateReplacement, _) => !of_type.identity().is_empty(),
            // Updating a rule deletes it and creates a new one.
            (Op::Update, Some(old)) => step.r#type == RULE && old.identity(of_type) != wanted.identity(of_type),
            _ => false,
        };
        // A secret or unknown name cannot be looked up. The provider's create still refuses to overwrite an object.
        let is_known = !query(wanted, of_type.identity()).values().any(|value| is_secret(value) || is_unknown(value));
        (makes_an_object && is_known).then_some(Self { step, wanted, of_type, freed })
    }

    /// The scope of one list request: a type in a project, or the rules of one role.
    fn collection(&self) -> (&'a str, Option<&'a str>, Option<&'a str>) {
        let role = self.wanted.reference("roleId").filter(|_| self.step.r#type == RULE);
        (&self.step.r#type, self.wanted.text_input("projectId"), role)
    }

    /// Whether the resource has replaced this object earlier. `holder` is the entry of the state that has the object.
    fn has_replaced(&self, id: &str, holder: Option<&Resource>, diagnostics: &[Diagnostic]) -> bool {
        let Some(replaced) = self.wanted.inputs.get(REPLACED) else { return false };
        let entries = replaced.as_array().map_or(std::slice::from_ref(replaced), Vec::as_slice);
        // The entry is encrypted if the object had a secret input. The state still has such an object if its delete is
        // pending. If it was retained, only the provider's warning in the preview names it.
        let awaits_deletion = holder.is_some_and(|holder| holder.urn == self.step.urn);
        let is_announced = diagnostics.iter().any(|found| found.announces_take_back(&self.step.urn, id));
        holder.is_none_or(|holder| holder.delete)
            && entries.iter().any(|entry| entry["id"] == id || (is_secret(entry) && (awaits_deletion || is_announced)))
    }

    /// Why the name is taken, if the existing object belongs or once belonged to this same resource.
    fn collision(&self, id: &str, holder: Option<&Resource>) -> Option<Collision> {
        match self.step.old.as_ref().filter(|old| old.id == id && !old.external) {
            Some(old) if old.pending_replacement => old.retain_on_delete.then_some(Collision::RetainedEarlier),
            Some(old) if old.retain_on_delete => Some(Collision::Retained),
            Some(_) => Some(Collision::CreatesFirst),
            None => holder.filter(|holder| holder.delete && holder.urn == self.step.urn).map(|_| Collision::Replaced),
        }
    }

    /// Whether the existing object matches the resource in every immutable input.
    async fn fits(&self, id: &String, plugin: &Plugin) -> Result<bool> {
        let live = plugin.read_all(&self.step.r#type, [id]).await?.pop().unwrap_or_default();
        let agrees = |input: &String| match self.wanted.text_input(input).zip(live.text_input(input)) {
            Some((wanted, live)) => wanted.eq_ignore_ascii_case(live) || is_unknown(&self.wanted.inputs[input]),
            None => true,
        };
        Ok(self.of_type.fixed_inputs().all(agrees))
    }

    /// `None` if the object that exists is not in the resource's way.
    async fn judge(
        &self,
        id: String,
        holder: Option<&Resource>,
        diagnostics: &[Diagnostic],
        plugin: &Plugin,
    ) -> Result<Option<Taken<'a>>> {
        // The name is free by then, or the object is a grant of this stack, which the provider hands to the new
        // resource.
        if self.freed.contains(&id.as_str()) || (holder.is_some() && !self.of_type.is_named()) {
            return Ok(None);
        }
        let has_replaced = self.has_replaced(&id, holder, diagnostics);
        let is_its_former_object = has_replaced && self.fits(&id, plugin).await?;
        let collision = match has_replaced {
            true => Some(Collision::Replaced),
            false => self.collision(&id, holder).filter(|_| self.of_type.is_named()),
        };
        let conflict = Conflict {
            urn: self.step.urn.clone(),
            r#type: self.step.r#type.clone(),
            id,
            held_as: holder.map(|holder| holder.urn.clone()),
            collision,
            ..Conflict::default()
        };
        Ok(Some(Taken { wanted: self.wanted, conflict, is_its_former_object }))
    }
}

/// The resources of these steps whose objects exist already, sorted by URN. `report` holds the preview's diagnostics.
pub async fn taken<'a>(
    stack: &Stack<'_>,
    steps: &'a [EngineStep],
    state: &State,
    early: EarlyListings,
    report: &mut Report,
) -> Result<Vec<Taken<'a>>> {
    let schema = stack.plugin.schema().await?;
    let deleted: Vec<&str> = steps.iter().filter_map(EngineStep::deleted_object).map(|old| old.id.as_str()).collect();
    let mut deleted_so_far = 0;
    let claims = steps.iter().filter_map(|step| {
        deleted_so_far += usize::from(step.deleted_object().is_some());
        Claim::of(step, schema, &deleted[..deleted_so_far]).map(|claim| (claim.wanted, claim))
    });
    let resources = state.resources.iter().chain(steps.iter().filter_map(|step| step.new.as_ref()));
    let by_api = providers::by_api(claims, resources, stack, "conflicts", report);

    // A refresh in the preview may have corrected an ID.
    let refreshed = steps.iter().filter(|step| step.op != Op::Refresh).filter_map(|step| step.old.as_ref());
    // If one object has several entries the last one wins, so pending deletes go first.
    let (replaced, current): (Vec<_>, Vec<_>) = state.resources.iter().partition(|resource| resource.delete);
    let owned = refreshed.chain(replaced).chain(current).filter(|resource| resource.holds_object());
    let holders: HashMap<String, &Resource> =
        owned.flat_map(|held| held.ids(schema).into_iter().map(move |id| (id, held))).collect();
    let held: HashSet<String> = holders.keys().cloned().collect();
    // They have to end before the plugin is pointed at another API.
    let mut listed_early = early.finish().await;
    let mut found = Vec::new();
    for (api_url, claims) in &by_api {
        stack.plugin.configure(&stack.project_id, *api_url).await?;
        let mut by_collection = BTreeMap::<_, Vec<&Claim>>::new();
        claims.iter().for_each(|claim| by_collection.entry(claim.collection()).or_default().push(claim));
        let group_size = if claims.len() <= SINGLE_LOOKS { 1 } else { usize::MAX };
        let groups = by_collection.values().flat_map(|claims| claims.chunks(group_size));
        let searches = groups.map(|claims| {
            let wanted = claims[0].wanted;
            let listed = if EarlyListings::cover(wanted, stack) { listed_early.remove(&wanted.r#type) } else { None };
            existing(stack.plugin, claims, listed, &held)
        });
        for (claim, id) in all_of(searches).await?.concat() {
            let holder = holders.get(&id).copied();
            found.extend(claim.judge(id, holder, &report.diagnostics, stack.plugin).await?);
        }
    }
    stack.plugin.configure(&stack.project_id, stack.api_url.as_deref()).await?;
    found.sort_by(|a, b| a.wanted.urn.cmp(&b.wanted.urn));
    Ok(found)
}

/// Returns the claims whose object exists, each with that object's ID. All claims must be in one collection.
async fn existing<'c, 'a, 's>(
    plugin: &Plugin,
    claims: &[&'c Claim<'a, 's>],
    listed_early: Option<Result<Vec<Listed>>>,
    held: &HashSet<String>,
) -> Result<Vec<(&'c Claim<'a, 's>, String)>> {
    let first @ Claim { wanted, of_type, .. } = claims[0];
    let (token, _, role) = claims[0].collection();
    if claims.len() == 1 {
        let found = plugin.list(token, query(wanted, of_type.identity())).await?.pop();
        return Ok(Vec::from_iter(found.map(|found| (first, found.id))));
    }
    let listed = match listed_early {
        Some(listed) => listed?,
        None => plugin.list(token, query(wanted, role.map(|_| "roleId"))).await?,
    };
    let strangers = listed.iter().map(|found| &found.id).filter(|id| !of_type.is_named() && !held.contains(*id));
    let strangers = plugin.read_all(token, strangers).await?;
    let by_name =
        listed.iter().filter(|_| of_type.is_named()).map(|found| (vec![Some(found.name.as_str())], &found.id));
    let ids: HashMap<_, _> =
        by_name.chain(strangers.iter().map(|found| (found.identity(of_type), &found.id))).collect();
    Ok(claims.iter().filter_map(|claim| Some((*claim, (*ids.get(&claim.wanted.identity(of_type))?).clone()))).collect())
}
