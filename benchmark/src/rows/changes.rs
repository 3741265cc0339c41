//! `pulumi up` and `pulumi destroy` of a large stack, where every request takes 100 ms.

use anyhow::Result;

use crate::api::Api;
use crate::bare::Bare;
use crate::program::{Resource, databases, mixed};
use crate::setup::{Contender, Setup};
use crate::stack::Stack;
use crate::table::row;

const RESOURCES: usize = 1000;
const PARALLEL: usize = 8;

#[derive(Default)]
struct Samples {
    up_s: Vec<f64>,
    destroy_s: Vec<f64>,
    requests_of_up: Vec<f64>,
}

impl Samples {
    /// One is enough, as it only waits.
    async fn of_limit(resources: &[Resource]) -> Result<Self> {
        let api = Api::distant().await?;
        let mut bare = Bare::new(&api, resources, PARALLEL);
        let (up_s, requests) = (bare.up().await?, api.take_requests().await?.len());
        Ok(Self { up_s: vec![up_s], destroy_s: vec![bare.destroy().await?], requests_of_up: vec![requests as f64] })
    }

    async fn take(&mut self, setup: &Setup, contender: &Contender, resources: &[Resource]) -> Result<()> {
        let api = Api::distant().await?;
        let stack = Stack::new(setup, &api, resources)?;
        self.up_s.push(stack.up(contender, PARALLEL)?);
        self.requests_of_up.push(api.take_requests().await?.len() as f64);
        self.destroy_s.push(stack.destroy(contender, PARALLEL)?);
        Ok(())
    }

    fn rows(&self, subject: &str, against: &Self, at_most: Option<f64>) {
        row(&format!("`up` of {subject}"), &self.up_s, &against.up_s, at_most);
        row(&format!("`destroy` of {subject}"), &self.destroy_s, &against.destroy_s, at_most);
    }
}

pub async fn of_mixed_resources(setup: &Setup) -> Result<()> {
    let mut resources = mixed(setup.size(RESOURCES));
    let (ours, limit) = ours_and_limit(setup, &resources).await?;
    ours.rows(&format!("{} mixed resources, s; against the limit", resources.len()), &limit, Some(1.15));
    row("Requests of that `up`; against the limit's", &ours.requests_of_up, &limit.requests_of_up, Some(1.1));

    // A new secret waits for reads to catch up. That fixed pause would hide a change in the cost of all the rest.
    resources.retain(|resource| resource.collection != "secrets");
    let (ours, limit) = ours_and_limit(setup, &resources).await?;
    row("That `up` without its secrets, s; against the limit", &ours.up_s, &limit.up_s, Some(1.15));
    Ok(())
}

async fn ours_and_limit(setup: &Setup, resources: &[Resource]) -> Result<(Samples, Samples)> {
    let (mut ours, limit) = (Samples::default(), Samples::of_limit(resources).await?);
    for _ in 0..setup.rounds {
        ours.take(setup, &setup.ours, resources).await?;
    }
    Ok((ours, limit))
}

pub async fn of_databases(setup: &Setup) -> Result<()> {
    let (resources, contenders) = (databases(setup.size(RESOURCES)), [&setup.ours, &setup.go]);
    let (limit, mut samples) = (Samples::of_limit(&resources).await?, <[Samples; 2]>::default());
    for turn in setup.turns(contenders.len(), 1) {
        samples[turn].take(setup, contenders[turn], &resources).await?;
    }
    let ([ours, go], subject) = (samples, format!("{} databases", resources.len()));
    ours.rows(&format!("{subject}, s; against Go"), &go, Some(1.1));
    go.rows(&format!("{subject} by Go, s; against the limit"), &limit, None);
    Ok(())
}
