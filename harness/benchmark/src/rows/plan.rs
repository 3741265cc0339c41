//! What `agentcloud-infra plan` and `apply` add to the Pulumi commands that they stand for.

use anyhow::Result;

use crate::api::Api;
use crate::language::Language;
use crate::program::mixed;
use crate::setup::Setup;
use crate::stack::Stack;
use crate::table::row;

const SAMPLES_PER_ROUND: usize = 4;

pub async fn measure(setup: &Setup) -> Result<()> {
    for language in [Language::Yaml, Language::TypeScript] {
        of_plan(setup, language).await?;
        of_apply(setup, language).await?;
    }
    Ok(())
}

async fn of_apply(setup: &Setup, language: Language) -> Result<()> {
    let api = Api::distant().await?;
    let mut resources = mixed(setup.size(40));
    let stack = Stack::written_in(language, setup, &api, &resources)?;
    stack.up_with(&resources, "created")?;
    let mut apply_s = vec![];
    let mut up_s = vec![];
    for (number, turn) in setup.turns(2, SAMPLES_PER_ROUND).enumerate() {
        // The first resource is a role.
        resources[0].inputs["description"] = format!("Edit {number}").into();
        match turn {
            0 => apply_s.push(stack.apply(&resources, "Done, with 1 change").await?),
            _ => up_s.push(stack.previewed_up_with(&resources, "1 updated")?),
        }
    }
    let subject = format!("`apply --yes` of one change among {} resources in {}", resources.len(), language.name());
    row(&format!("{subject}, s; against `up --yes`"), &apply_s, &up_s, Some(1.15));
    Ok(())
}

async fn of_plan(setup: &Setup, language: Language) -> Result<()> {
    let api = Api::distant().await?;
    let resources = mixed(setup.size(500));
    let stack = Stack::written_in(language, setup, &api, &resources)?;
    let mut plan_s = vec![];
    let mut preview_s = vec![];
    let mut requests = vec![];
    for turn in setup.turns(2, SAMPLES_PER_ROUND) {
        if turn == 0 {
            plan_s.push(stack.plan().await?);
            requests.push(api.take_requests().await?.len() as f64);
        } else {
            preview_s.push(stack.preview()?);
        }
    }
    let subject = format!("`plan` of {} mixed creates in {}", resources.len(), language.name());
    row(&format!("{subject}, s; against `preview`"), &plan_s, &preview_s, Some(1.2));
    row("Its requests; against 20", &requests, &[20.0], Some(1.0));
    Ok(())
}
