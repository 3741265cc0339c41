//! The provider has to guess the API's names. Here the fake proves each guess wrong in turn, by one of its quirks.

use anyhow::{Context, Result, ensure};
use cucumber::gherkin::Step;
use cucumber::when;
use heck::ToLowerCamelCase;
use regex::Regex;
use reqwest::Method;
use serde_json::json;

use super::arguments::rows;
use super::failures::is_as_the_program_says;
use super::trials::Trials;
use crate::catalog::{ResourceType, TYPES};
use crate::program::Program;
use crate::world::World;
use crate::{Json, agreement, members, text};

const BASE_IMAGE: &str = "imgv_ba5eba5eba5eba5e";
/// How often a sample is repeated where paging is tested, so that its list has a second page.
const COPIES: usize = 3;
const STATUSES: [&str; 8] =
    ["ready", "running", "healthy", "superseded", "pending", "deploying", "building", "provisioning"];
/// No reply shows these fields. A wrong name for one is noticed only if the API refuses the create.
const WRITE_ONLY: [&str; 3] = ["value", "bot_token", "signing_secret"];

struct Guess {
    quirk: Json,
    /// The API map's key that the error has to name, and a map that corrects it.
    entry: Option<(String, String)>,
}

impl Guess {
    fn quirk_name(&self) -> &str {
        members(&self.quirk).next().map_or(text(&self.quirk), |(name, _)| name)
    }
}

/// One for each field, status word and query parameter that the built-in map assumes. The fake has to hold a sample.
async fn guesses_about(world: &World, kind: &ResourceType) -> Result<Vec<Guess>> {
    let map = agentcloud_api::ApiMap::with_overrides("")?;
    let objects = world.platform.objects().await?;
    let mut guesses = Vec::new();
    let plain = |quirk| Guess { quirk, entry: None };
    for collection in [kind.collection].into_iter().chain((kind.name == "Image").then_some("image-versions")) {
        let endpoint = map.collection(collection)?;
        let sample = &objects.iter().find(|found| found.collection == collection).context("no sample")?.object;
        for field in endpoint.fields.keys().filter(|field| sample.get(field).is_some() || *field == "latest_version_id")
        {
            let is_input = !kind.schema()["inputProperties"][field.to_lower_camel_case()].is_null();
            if field != "signing_secret" {
                let entry = (
                    format!("fields.{field}"),
                    format!("[collections.{collection}]\nfields.{field} = '{field}_renamed'"),
                );
                guesses.push(Guess { quirk: json!({"renames_field": [collection, field]}), entry: Some(entry) });
            }
            if !WRITE_ONLY.contains(&field.as_str()) {
                guesses.push(plain(json!({"drops_field": [collection, field]})));
                guesses.extend(is_input.then(|| plain(json!({"ignores_field": [collection, field]}))));
            }
        }
        let statuses =
            STATUSES.iter().filter(|_| sample.get("status").is_some() && sample.get("service_url").is_none());
        let is_passed = |word: &&&str| match collection {
            "service-deployments" => ["pending", "deploying", "healthy", "superseded"].contains(word),
            "image-versions" => ["building", "ready"].contains(word),
            _ => ["provisioning", text(&sample["status"])].contains(word),
        };
        guesses.extend(statuses.filter(is_passed).map(|word| plain(json!({"renames_status": word}))));
    }
    let filters = ["name", "key", "role_id", "subject_id", "permission", "service_id", "image_id"];
    let own = |filter: &&str| {
        map.collections[kind.collection].filters.contains_key(*filter)
            || (kind.name == "Image" && *filter == "image_id")
    };
    guesses.extend(
        filters
            .into_iter()
            .filter(own)
            .chain(["cursor", "limit"])
            .map(|name| plain(json!({"ignores_parameter": name}))),
    );
    let cursor = ("replies.next_cursor".to_owned(), "replies.next_cursor = '/nextCursor'".to_owned());
    guesses.extend([Guess { quirk: "renames_cursor".into(), entry: Some(cursor) }, plain("hides_cursor".into())]);
    Ok(guesses)
}

/// The sample and what it depends on. Where lists are paged, it comes several times.
fn program_of(kind: &ResourceType, copies: usize) -> Result<Program> {
    let mut program = Program::default();
    for copy in 0..copies {
        let name = format!("c{copy}");
        program.0.extend(Program::samples(&name)?.extract(kind.sample, &format!("{name}-"))?.0);
    }
    let names: Vec<String> = program.0.keys().cloned().collect();
    names.iter().try_for_each(|name| program.set(&format!("{name}.options.timeout"), Some(0.4.into())))?;
    Ok(program)
}

/// Changes every input of this type that an update can change.
fn edit(program: &mut Program, kind: &ResourceType, may_clear: bool) -> Result<()> {
    let names: Vec<String> =
        program.resources().filter(|it| it.kind.name == kind.name).map(|it| it.name.to_owned()).collect();
    for (property, schema) in members(&kind.schema()["inputProperties"]) {
        let value = match (property.as_str(), &kind.inputs[property]) {
            ("imageVersionId", _) => Some(BASE_IMAGE.into()),
            _ if schema["willReplaceOnChanges"] == true => continue,
            ("agentConfigurationId" | "description" | "contextPath", _) if may_clear => None,
            ("agentConfigurationId", _) => continue,
            ("size", _) => Some("medium".into()),
            ("scope", _) => continue,
            ("resourceType", _) => Some("job".into()),
            ("resourceId", _) => Some("job_other".into()),
            ("idleStopSeconds", _) if may_clear => Some(0.into()),
            (_, Json::String(old)) => Some(format!("{old}2").into()),
            (_, Json::Number(old)) => Some((old.as_f64().unwrap_or_default().ceil() as i64 + 1).into()),
            (_, Json::Array(_)) => Some(json!(["other"])),
            ("inputSchema", _) => Some(json!({"required": ["weeks", "days"], "additionalProperties": false})),
            _ => Some(json!({"other": false})),
        };
        names.iter().try_for_each(|name| program.set(&format!("{name}.{property}"), value.clone()))?;
    }
    Ok(())
}

async fn set_quirks(world: &World, quirks: Json) -> Result<()> {
    world.platform.control(Method::PATCH, "settings", json!({"quirks": quirks})).await.map(drop)
}

async fn check(world: &mut World, command: &str) -> Result<()> {
    match command {
        "up" => is_as_the_program_says(world).await,
        _ => agreement::each_object_is_held_once(&world.state, &world.platform.objects().await?),
    }
}

/// After a create has made an object but could not recognise it, the next error offers an import. This takes it up.
async fn import_what_exists(world: &mut World) -> Result<()> {
    let without_imports = world.program.clone();
    let offer = Regex::new(r#"(?s)cannot create \w+ "([^"]+)".*it already exists.*`import: "([^"]+)"`"#)?;
    for _ in 0..=COPIES {
        let outcome = world.grpc("up").await?;
        let Some((_, [name, id])) = offer.captures(&outcome.text).map(|found| found.extract()) else { break };
        world.program.set(&format!("{name}.options.import"), Some(id.into()))?;
    }
    world.program = without_imports;
    Ok(())
}

/// Runs a command while the guess is wrong. If it fails twice, it runs again with the guess corrected.
async fn try_command(world: &mut World, guess: &Guess, command: &str) -> Result<&'static str> {
    set_quirks(world, json!([guess.quirk])).await?;
    let mut error = None;
    for _ in 0..2 {
        let outcome = world.grpc(command).await?;
        if outcome.failure.is_none() {
            let field = text(&guess.quirk["ignores_field"][1]);
            let warns_of_default = outcome
                .text
                .contains(&format!("warning: the platform did not take {} as it is", field.to_lower_camel_case()));
            let is_create = outcome.steps.iter().all(|step| step.operation == "create");
            let clears_a_path = field.ends_with("_path") && outcome.text.contains("it was sent no value");
            let ending = if warns_of_default && is_create {
                "it warns that a create got the platform's default"
            } else if warns_of_default && clears_a_path {
                "it warns that a path kept its value when it was cleared"
            } else {
                check(world, command).await?;
                "it succeeds, and the platform is as the program says"
            };
            set_quirks(world, json!([])).await?;
            return Ok(ending);
        }
        error.get_or_insert(outcome.text);
    }
    let may_have_created = error.as_ref().is_some_and(|error| error.contains("may have been created"));
    match (&guess.entry, error) {
        (Some((entry, correction)), Some(error)) => {
            // The API's own refusal says what it lacks.
            ensure!(error.contains(entry) || error.contains("the API answered 400"), "the error does not name {entry}");
            let path = world.folder.join("corrected.toml");
            std::fs::write(&path, correction)?;
            world.environment.insert("AC_API_MAP".into(), path.display().to_string());
        }
        _ => set_quirks(world, json!([])).await?,
    }
    if may_have_created {
        import_what_exists(world).await?;
    }
    world.grpc(command).await?.succeeded().context("with the guess corrected")?;
    world.environment.remove("AC_API_MAP");
    set_quirks(world, json!([])).await?;
    check(world, command).await?;
    Ok("it fails, and succeeds once the guess is corrected")
}

/// The table's last column names the fake's quirks to try.
#[when(regex = r"^a (\w+) is created, updated, refreshed and deleted, with each of these differences in turn:$")]
async fn wrong_guesses(world: &mut World, kind: String, step: &Step) -> Result<()> {
    let kind = ResourceType::named(&kind)?;
    world.program = program_of(kind, 1)?;
    world.grpc("up").await?.succeeded()?;
    let quirks: Vec<_> = rows(step)?.iter().filter_map(|row| row.last()).collect();
    let mut guesses = guesses_about(world, kind).await?;
    guesses.retain(|guess| quirks.iter().any(|quirk| *quirk == guess.quirk_name()));
    ensure!(guesses.len() == kind.guesses, "there are {} guesses, and the catalog has {}", guesses.len(), kind.guesses);
    world.grpc("destroy").await?.succeeded()?;

    let mut trials = Trials::default();
    'guesses: for guess in &guesses {
        let is_about_paging = guess.quirk.is_string() || guess.quirk.get("ignores_parameter").is_some();
        let paging = json!({"page_size": if is_about_paging { COPIES - 1 } else { 100 }, "ignore_filters": guess.quirk.is_string()});
        world.platform.control(Method::PATCH, "settings", paging).await?;
        world.program = program_of(kind, if is_about_paging { COPIES } else { 1 })?;
        for (step, command) in [("create", "up"), ("update", "up"), ("refresh", "refresh"), ("delete", "destroy")] {
            if step == "update" && WRITE_ONLY.contains(&text(&guess.quirk["renames_field"][1])) {
                continue;
            } else if step == "update" {
                // Clear nothing if replies lack a field. On such an API, it could never have been set.
                let is_hidden = ["renames_field", "drops_field"].iter().any(|quirk| guess.quirk.get(quirk).is_some());
                edit(&mut world.program, kind, !is_hidden)?;
            }
            if !trials.record(format!("{}, at the {step}", guess.quirk), try_command(world, guess, command).await) {
                break 'guesses;
            }
        }
    }
    trials.finish(world);
    Ok(())
}

#[when("I change or clear every input that an update can change")]
fn edit_all(world: &mut World) -> Result<()> {
    TYPES.iter().try_for_each(|kind| edit(&mut world.program, kind, true))
}
