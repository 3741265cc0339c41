//! Prints the results as a Markdown table, each row as soon as it is known.

fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

/// The median, with the least and the most where they differ.
fn spread(samples: &[f64]) -> String {
    let (least, most) = (samples.iter().copied().fold(f64::MAX, f64::min), samples.iter().copied().fold(0.0, f64::max));
    let decimals = if least >= 100.0 || samples.iter().all(|sample| sample.fract() == 0.0) { 0 } else { 2 };
    match least == most {
        true => format!("{least:.decimals$}"),
        false => format!("{:.decimals$} ({least:.decimals$}–{most:.decimals$})", median(samples)),
    }
}

pub fn head() {
    println!("| Measure | Measured | Against | Ratio | Target |\n|---|---|---|---|---|");
}

pub fn row(measure: &str, measured: &[f64], against: &[f64], at_most: Option<f64>) {
    let ratio = median(measured) / median(against);
    let verdict = at_most.map(|most| format!("≤ {}, {}", rounded(most), if ratio <= most { "met" } else { "missed" }));
    let (measured, against, verdict) = (spread(measured), spread(against), verdict.unwrap_or_default());
    println!("| {measure} | {measured} | {against} | {ratio:.3} | {verdict} |");
}

fn rounded(target: f64) -> f64 {
    (target * 1e3).round() / 1e3
}
