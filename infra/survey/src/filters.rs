//! Tests each filter of a list, by asking for an object that the list is known to have.

use serde_json::Value;

use crate::findings::Standing;
use crate::guesses::parameters;
use crate::list::List;
use crate::probe::Probe;
use agentcloud_api::map::{Verb, member};
use agentcloud_api::{Object, Phase, Result};

#[derive(PartialEq)]
enum Effect {
    Filters,
    Ignored,
    /// The filter is refused, or hides the object that it should find.
    Fails,
}

pub async fn check(list: &mut List, probe: &Probe<'_>) -> Result<()> {
    if list.endpoint.is_inside_parent() {
        return Ok(());
    }
    for ours in &list.expected.filters {
        let mut assumed = list.endpoint.filters[*ours].clone();
        let is_in_route = list.endpoint.parent_on(Verb::List).is_some_and(|parent| parent.field == *ours);
        if assumed.is_empty() || is_in_route || list.items().is_empty() {
            continue;
        }
        let what = format!("the filter {ours}");
        let key = format!("filters.{ours}");
        let field = &list.endpoint.fields[if *ours == "since" { "timestamp" } else { ours }];
        let values = list.items().iter().filter_map(|item| member(item, field).filter(|value| value.is_string()));
        let is_passing = |value: &&Value| {
            *ours == "status" && probe.map.statuses.phase(value.as_str().unwrap_or_default()) == Phase::Working
        };
        let Some(value) = values.min_by_key(is_passing) else {
            list.subject.add(Standing::Unseen, format!("{what}, as no object has that field set"));
            continue;
        };
        let matches = |item: &Object| *ours == "since" || member(item, field) == Some(value);
        // If every item matches anyway, the reply cannot show whether the filter is honoured.
        let all_match = list.items().iter().all(matches);
        let effect_of = async |name: &str| -> Result<Effect> {
            let Some(page) = list.page(probe, &[(name, value.clone())]).await? else { return Ok(Effect::Fails) };
            Ok(match page.items.iter().all(matches) {
                _ if page.items.is_empty() => Effect::Fails,
                true => Effect::Filters,
                false => Effect::Ignored,
            })
        };
        let effect = effect_of(&assumed).await?;
        let mut better = None;
        if effect == Effect::Fails {
            for name in other_names(ours, &assumed) {
                if effect_of(&name).await? == Effect::Filters {
                    better = Some(name);
                    break;
                }
            }
        }
        // A build may have finished, or an object been deleted, since the list was first read.
        if effect == Effect::Fails && better.is_none() && !list.still_has(probe, field, value).await? {
            list.subject.add(Standing::Unseen, format!("{what}, as the object changed while it was checked"));
            continue;
        }
        match (effect, better) {
            (_, Some(name)) => list.subject.settle(&what, &key, &mut assumed, &name),
            (Effect::Filters, _) if all_match => list.subject.add(Standing::Fits, format!("{what} (accepted)")),
            (Effect::Filters, _) => list.subject.add(Standing::Fits, what),
            (Effect::Ignored, _) => {
                list.subject.add(Standing::Note, format!("{what} is ignored, which is only slower"))
            }
            (Effect::Fails, _) => {
                let text =
                    format!("{what}: {assumed:?} is refused or finds nothing; without it, lists are only slower");
                list.subject.add_with(Standing::Differs, text, &key, Value::from(""));
            }
        }
    }
    Ok(())
}

fn other_names(ours: &str, assumed: &str) -> Vec<String> {
    let mut names = parameters(ours, assumed).split_off(1);
    names.extend(["_id", "Id"].iter().filter_map(|ending| assumed.strip_suffix(ending)).map(str::to_owned));
    names.extend([format!("{assumed}_eq"), format!("filter[{assumed}]")]);
    names
}
