//! `pulumi up` and `pulumi destroy` of a large stack, where every request takes 100 ms.

use anyhow::Result;

use crate::api::Api;
use crate::bare::Bare;
use crate::program::{Resource, databases, mixed};
use crate::setup::{Contender, Setup};
use crate::stack::Stack;
use crate::table::{headline, median, row};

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
        let up_s = bare.up().await?;
        let requests = api.take_requests().await?.len();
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
    let resources = mixed(setup.size(RESOURCES));
    let limit = Samples::of_limit(&resources).await?;
    let map = tempfile::NamedTempFile::new()?;
    std::fs::write(&map, "reads.grace_period_seconds = 0")?;
    let with_no_grace = setup.ours.with("AC_API_MAP", map.path().display().to_string());
    let contenders = [&setup.ours, &with_no_grace];
    let mut samples = <[Samples; 2]>::default();
    for turn in setup.turns(contenders.len(), 1) {
        samples[turn].take(setup, contenders[turn], &resources).await?;
    }
    let [ours, no_grace] = samples;

    let count = resources.len();
    // It has no target, since a new secret waits for the grace period so as not to overwrite someone else's.
    row(&format!("`up` of {count} mixed resources, s; against the limit"), &ours.up_s, &limit.up_s, None);
    row("That `up` with a grace period of 0, s; against the limit", &no_grace.up_s, &limit.up_s, Some(1.15));
    row("Requests of that `up`; against the limit's", &ours.requests_of_up, &limit.requests_of_up, Some(1.1));
    let destroy = format!("`destroy` of {count} mixed resources, s; against the limit");
    row(&destroy, &ours.destroy_s, &limit.destroy_s, Some(1.15));
    for (verb, ours, limit) in [("create", &ours.up_s, &limit.up_s), ("destroy", &ours.destroy_s, &limit.destroy_s)] {
        headline(
            &format!("How long does it take to {verb} {count} resources?"),
            &format!("{:.1} s", median(ours)),
            &format!("The API requests alone take {:.1} s.", median(limit)),
        );
    }
    Ok(())
}

pub async fn of_databases(setup: &Setup) -> Result<()> {
    let resources = databases(setup.size(RESOURCES));
    let contenders = [&setup.ours, &setup.go];
    let limit = Samples::of_limit(&resources).await?;
    let mut samples = <[Samples; 2]>::default();
    for turn in setup.turns(contenders.len(), 1) {
        samples[turn].take(setup, contenders[turn], &resources).await?;
    }
    let ([ours, go], subject) = (samples, format!("{} databases", resources.len()));
    ours.rows(&format!("{subject}, s; against Go"), &go, Some(1.1));
    go.rows(&format!("{subject} by Go, s; against the limit"), &limit, None);
    Ok(())
}
