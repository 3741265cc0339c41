//! Collects the results, and prints them as Markdown: a head of the main figures, and then every row.

use std::sync::Mutex;

struct Results {
    head: Vec<String>,
    rows: Vec<String>,
}

static RESULTS: Mutex<Results> = Mutex::new(Results { head: Vec::new(), rows: Vec::new() });

pub fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

/// The median, with the least and the most where they differ.
fn spread(samples: &[f64]) -> String {
    let least = samples.iter().copied().fold(f64::MAX, f64::min);
    let most = samples.iter().copied().fold(0.0, f64::max);
    let decimals = if least >= 100.0 || samples.iter().all(|sample| sample.fract() == 0.0) { 0 } else { 2 };
    match least == most {
        true => format!("{least:.decimals$}"),
        false => format!("{:.decimals$} ({least:.decimals$}–{most:.decimals$})", median(samples)),
    }
}

/// Adds one of the few figures that a user would ask about.
pub fn headline(question: &str, answer: &str, comparison: &str) {
    RESULTS.lock().unwrap().head.push(format!("| {question} | {answer} | {comparison} |"));
}

/// Adds a row, and shows it at once as progress.
pub fn row(measure: &str, measured: &[f64], against: &[f64], at_most: Option<f64>) {
    let ratio = median(measured) / median(against);
    let verdict = at_most.map(|most| format!("≤ {}, {}", rounded(most), if ratio <= most { "met" } else { "missed" }));
    let measured = spread(measured);
    let against = spread(against);
    let verdict = verdict.unwrap_or_default();
    let line = format!("| {measure} | {measured} | {against} | {ratio:.3} | {verdict} |");
    eprintln!("{line}");
    RESULTS.lock().unwrap().rows.push(line);
}

pub fn print() {
    let Results { head, rows } = &*RESULTS.lock().unwrap();
    if !head.is_empty() {
        println!("| Question | Answer | For comparison |\n|---|---|---|\n{}\n", head.join("\n"));
    }
    println!("| Measure | Measured | Against | Ratio | Target |\n|---|---|---|---|---|\n{}", rows.join("\n"));
}

fn rounded(target: f64) -> f64 {
    (target * 1e3).round() / 1e3
}
