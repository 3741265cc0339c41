//! `check-api`: prints how the API differs from what is assumed. It needs no stack, no Pulumi and no plugin.

use agentcloud_api::{Call, Environment, Event};
use agentcloud_survey::{Finding, Standing, Subject, Survey};
use anyhow::Result;

use crate::printing::console::{self, counted};
use crate::printing::hints::explained;
use crate::printing::report::Report;

const DIFFERS: i32 = 2;
const WRITES: &str = "Reading cannot check a write. The live conformance run does: see docs/guides/real-platform.md.";

pub async fn run(project: &str, stack: Option<&str>, version: &str, report: &mut Report) -> Result<()> {
    report.project_id = Some(project.to_owned());
    let (sender, mut events) = tokio::sync::mpsc::unbounded_channel();
    let call = Call { events: Some(sender), ..Call::default() };
    let user_agent = format!("agentcloud-infra/{version}");
    let survey = Survey::take(&call, &Environment::of_process(), &user_agent, project, stack.unwrap_or("prod")).await;
    while let Ok(Event::Warning(warning)) = events.try_recv() {
        console::labelled("warning", &warning);
    }
    let survey = survey.map_err(|error| explained(error.context("cannot check the API")))?;
    report.summary = survey.subjects.iter().flat_map(lines_about).chain(conclusion(&survey)).collect();
    report.exit_status = if survey.differences > 0 { DIFFERS } else { 0 };
    report.api = Some(survey);
    Ok(())
}

fn lines_about(subject: &Subject) -> Vec<String> {
    let those = |standing| subject.findings.iter().filter(move |finding| finding.standing == standing);
    let mut lines = vec![subject.name.clone()];
    let fitting: Vec<&str> = those(Standing::Fits).map(|finding| finding.text.as_str()).collect();
    if !fitting.is_empty() {
        lines.push(format!("  fits:     {}", fitting.join(", ")));
    }
    for (standing, label) in
        [(Standing::Differs, "differs:"), (Standing::Unseen, "not seen:"), (Standing::Note, "note:")]
    {
        for Finding { text, entry, entry_is_unknown, .. } in those(standing) {
            lines.push(format!("  {label:9} {text}"));
            match entry {
                Some(entry) if *entry_is_unknown => lines.push(format!("            correct {entry}")),
                Some(entry) if standing == Standing::Unseen => lines.push(format!("            guess {entry}")),
                Some(entry) => lines.push(format!("            write {entry}")),
                None => {}
            }
        }
    }
    lines
}

/// The suggested API map is printed last, so that the end of the output can be saved as a file.
fn conclusion(survey: &Survey) -> Vec<String> {
    let mut lines = vec![match survey.differences {
        0 => format!("\nNothing that was seen differs. {WRITES}"),
        count => format!("\n{}. {WRITES}", counted(count, "difference")),
    }];
    lines.push("No read has reached the routes of these writes, so compare them with the API's documentation:".into());
    lines.extend(survey.unchecked_writes.iter().map(|it| format!("  {:6} {}  {}", it.method, it.route, it.entry)));
    if survey.differences > 0 && !survey.map.is_empty() {
        lines.push("\n# Save from here on as a file, name it in AC_API_MAP, and check again.".into());
        lines.push(format!("\n{}", survey.map.trim_end()));
    }
    lines
}
