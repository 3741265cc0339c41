//! Which scenarios run, on which engine, and which are left out.

use anyhow::{Result, ensure};
use cucumber::cli::{Args, Empty, Opts};
use cucumber::feature::Ext as _;
use cucumber::gherkin::{Feature, Rule, Scenario};
use cucumber::tag::Ext as _;

use super::place::Place;
use super::variant::Variant;
use crate::catalog::TYPES;
use crate::suite::REALISTIC_PLATFORM;
use crate::waivers;

pub struct Selection {
    features: Vec<Feature>,
    pub is_full_run: bool,
    left_out: Vec<String>,
    /// Rules that had a scenario left out.
    excused_rules: Vec<String>,
}

pub fn tags_of(feature: &Feature, rule: Option<&Rule>, scenario: &Scenario) -> Vec<String> {
    [&feature.tags[..], rule.map_or(&[], |rule| &rule.tags), &scenario.tags].concat()
}

/// Every feature, with its outlines expanded.
pub fn read_features() -> Result<Vec<Feature>> {
    let mut features = Vec::new();
    for (path, mut feature) in crate::features::as_written()? {
        fill_in_types(&mut feature);
        let mut feature = feature.expand_examples()?;
        ensure!(feature.scenarios.is_empty(), "{}: every scenario belongs to a Rule", path.display());
        // A feature can be picked by its file's name, as in `--tags @retries`.
        feature.tags.extend(path.iter().map(|part| part.to_string_lossy().trim_end_matches(".feature").to_owned()));
        features.push(feature);
    }
    // The specification comes first, in the run and in its report.
    features.sort_by_key(|feature| !feature.tags.iter().any(|tag| tag == "spec"));
    Ok(features)
}

/// Examples that have only the heading `type` get a row for each type of the catalog.
fn fill_in_types(feature: &mut Feature) {
    let examples =
        feature.rules.iter_mut().flat_map(|rule| &mut rule.scenarios).flat_map(|outline| &mut outline.examples);
    for table in examples.filter_map(|examples| examples.table.as_mut()).filter(|table| table.rows == [["type"]]) {
        table.rows.extend(TYPES.iter().map(|kind| vec![kind.name.to_owned()]));
    }
}

pub fn with_twins(mut feature: Feature) -> Feature {
    for rule in &mut feature.rules {
        for scenario in std::mem::take(&mut rule.scenarios) {
            let tags = [&feature.tags[..], &rule.tags, &scenario.tags].concat();
            let variants = Variant::ALL.into_iter().filter(|variant| variant.is_asked_for_by(&tags));
            rule.scenarios.extend(variants.map(|variant| variant.copy_of(&scenario)));
        }
    }
    feature
}

impl Selection {
    /// Takes the filters out of the options, since they have to apply before tools are installed.
    pub fn new<P: Args, R: Args, W: Args, C: Args>(
        features: &[Feature],
        options: &mut Opts<P, R, W, C>,
        places: &[Place],
        remote: bool,
    ) -> Result<Self> {
        let names = options.re_filter.take();
        let tags = options.tags_filter.take();
        let is_full_run = names.is_none() && tags.is_none() && places.is_empty() && !remote;
        let features = features.iter().cloned().map(with_twins).collect();
        let mut selection = Self { features, is_full_run, left_out: vec![], excused_rules: vec![] };
        let malformed = selection.all_tags().flatten().find(|tag| waivers::is_malformed(tag));
        ensure!(malformed.is_none(), "@{} is no waiver with a reason", malformed.unwrap_or_default());
        selection.retain(|feature, rule, scenario| {
            let own = &tags_of(feature, Some(rule), scenario);
            let has = |wanted| own.iter().any(|tag| tag == wanted);
            names.as_ref().is_none_or(|names| names.is_match(&scenario.name))
                && tags.as_ref().is_none_or(|tags| tags.eval(own))
                && (places.is_empty() || places.iter().any(|wanted| wanted.contains(&Place::of(feature, scenario))))
                && (!remote || has("portable") && !has(REALISTIC_PLATFORM))
        });
        Ok(selection)
    }

    pub fn is_empty(&self) -> bool {
        self.all_tags().next().is_none()
    }

    fn retain(&mut self, mut keep: impl FnMut(&Feature, &Rule, &Scenario) -> bool) {
        for feature in &mut self.features {
            for mut rule in std::mem::take(&mut feature.rules) {
                let mut scenarios = std::mem::take(&mut rule.scenarios);
                scenarios.retain(|scenario| keep(feature, &rule, scenario));
                rule.scenarios = scenarios;
                feature.rules.push(rule);
            }
        }
    }

    /// Each selected scenario's tags.
    fn all_tags(&self) -> impl Iterator<Item = Vec<String>> {
        let rules = self.features.iter().flat_map(|feature| feature.rules.iter().map(move |rule| (feature, rule)));
        rules.flat_map(|(feature, rule)| {
            rule.scenarios.iter().map(move |scenario| tags_of(feature, Some(rule), scenario))
        })
    }

    pub fn has_tag(&self, wanted: &str) -> bool {
        self.all_tags().flatten().any(|tag| tag == wanted)
    }

    pub fn needs_cli(&self) -> bool {
        self.all_tags().any(|tags| !tags.iter().any(|tag| tag == "grpc"))
    }

    pub fn leave_out(&mut self, tag: &str, why: &str) {
        let mut scenarios = Vec::new();
        let mut rules = Vec::new();
        self.retain(|feature, rule, scenario| {
            let affected = tags_of(feature, Some(rule), scenario).iter().any(|own| own == tag);
            if affected {
                scenarios.push(format!("Left out: \"{}\", because {why}.", scenario.name));
                rules.push(rule.name.clone());
            }
            !affected
        });
        self.left_out.extend(scenarios);
        self.excused_rules.extend(rules);
    }

    pub fn parser(&self) -> Parsed {
        let mut features = self.features.clone();
        features.iter_mut().for_each(|feature| feature.rules.retain(|rule| !rule.scenarios.is_empty()));
        features.retain(|feature| !feature.rules.is_empty());
        Parsed(features)
    }

    /// Says what did not run, and whether that is acceptable.
    pub fn report(&self) -> bool {
        self.left_out.iter().for_each(|line| println!("{line}"));
        let rules = self.features.iter().flat_map(|feature| &feature.rules);
        let unproved = rules
            .filter(|rule| self.is_full_run && rule.scenarios.is_empty() && !self.excused_rules.contains(&rule.name));
        unproved.inspect(|rule| println!("No scenario ran for the rule \"{}\".", rule.name)).count() == 0
    }
}

/// Hands features that are parsed already to cucumber.
pub struct Parsed(Vec<Feature>);

impl cucumber::Parser<()> for Parsed {
    type Cli = Empty;
    type Output = futures::stream::Iter<std::vec::IntoIter<cucumber::parser::Result<Feature>>>;

    fn parse(self, (): (), _: Empty) -> Self::Output {
        futures::stream::iter(self.0.into_iter().map(Ok).collect::<Vec<_>>())
    }
}
