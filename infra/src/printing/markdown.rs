//! A plan or a list of drift for a pull request. All that users wrote stands in code blocks, where it stays text.

use super::lines;
use crate::printing::console::{counted, visible};
use crate::reading::steps::{Action, Change, Step};

/// GitHub refuses a comment of more than 65,536 characters.
const LONGEST_DOCUMENT: usize = 60_000;

pub struct Document<'a> {
    /// `Plan` or `Drift`.
    pub title: &'a str,
    pub stack: Option<&'a str>,
    pub steps: &'a [Step],
    pub outputs: &'a [Change],
    pub errors: Vec<String>,
    pub conflicts: Vec<String>,
    pub warnings: Vec<String>,
    /// Our own words, which are Markdown already.
    pub closing: &'a [String],
}

/// More backticks than the text has in a row.
fn ticks(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

pub fn code_span(text: &str) -> String {
    let (ticks, pad) = (ticks(text, 1), if text.contains('`') { " " } else { "" });
    format!("{ticks}{pad}{}{pad}{ticks}", visible(text))
}

fn section(title: &str, language: &str, lines: Vec<String>, room: &mut usize) -> Option<String> {
    let mut kept = lines.iter().take_while(|line| room.checked_sub(line.len() + 1).map(|left| *room = left).is_some());
    let text = kept.by_ref().map(String::as_str).collect::<Vec<_>>();
    let (cut, text) = (lines.len() - text.len(), text.join("\n"));
    let fence = ticks(&text, 3);
    let notice =
        if cut > 0 { format!("\n\n**Cut for length: {}.**", counted(cut, "more line")) } else { String::new() };
    (!lines.is_empty()).then(|| format!("#### {title}\n\n{fence}{language}\n{text}\n{fence}{notice}"))
}

impl Document<'_> {
    pub fn render(&self) -> String {
        let stack = self.stack.map(|name| format!(" for the stack {}", code_span(name)));
        let mut parts = vec![format!("### {}{}", self.title, stack.unwrap_or_default())];
        parts.extend(lines::totals(self.steps).map(|totals| format!("**{totals}**")));
        if !self.conflicts.is_empty() {
            parts.push(format!("**It cannot be applied, as it has {}.**", counted(self.conflicts.len(), "conflict")));
        }

        let mut blocks: Vec<_> = self.steps.iter().map(|step| (step.action, lines::of_step(step))).collect();
        blocks.push((Action::Update, lines::of_outputs(self.outputs)));
        let cut_values = drop_longest_values(&mut blocks);
        let is_loss = |action: &Action| matches!(action, Action::Delete | Action::Replace | Action::Deleted);
        let steps = |losses: bool| {
            let chosen = blocks.iter().filter(|(action, _)| is_loss(action) == losses);
            chosen.flat_map(|(_, block)| block).map(|line| line.text.clone()).collect()
        };
        let messages = |messages: &[String]| messages.iter().flat_map(|message| message.lines()).map(visible).collect();
        let sections = [
            ("Errors", "text", messages(&self.errors)),
            ("Deletions and replacements", "diff", steps(true)),
            ("Conflicts", "text", messages(&self.conflicts)),
            ("Warnings", "text", messages(&self.warnings)),
            ("Changes", "diff", steps(false)),
        ];
        let mut room = LONGEST_DOCUMENT;
        parts.extend(
            sections.into_iter().filter_map(|(title, language, lines)| section(title, language, lines, &mut room)),
        );
        parts.extend(
            (cut_values > 0).then(|| format!("**Cut for length: the values of {}.**", counted(cut_values, "step"))),
        );
        parts.extend_from_slice(self.closing);
        parts.join("\n\n")
    }
}

/// Leaves only the headings of the longest steps, so that no value pushes another step out. Returns how many.
fn drop_longest_values(blocks: &mut [(Action, Vec<lines::Line>)]) -> usize {
    let length = |lines: &[lines::Line]| lines.iter().map(|line| line.text.len() + 1).sum::<usize>();
    let mut total: usize = blocks.iter().map(|(_, block)| length(block)).sum();
    let mut with_values: Vec<_> = blocks.iter_mut().map(|(_, block)| block).filter(|block| block.len() > 1).collect();
    with_values.sort_by_cached_key(|block| length(block));
    let mut dropped = 0;
    while let Some(block) = with_values.pop_if(|_| total > LONGEST_DOCUMENT) {
        total -= length(&block.split_off(1));
        dropped += 1;
    }
    dropped
}
