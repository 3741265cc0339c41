//! Renders a plan or drift as Markdown for a pull request. User text goes in code blocks, so it cannot inject markup.

use super::console::{counted, visible};
use super::lines::{self, Detail};
use crate::reading::changes::Change;
use crate::reading::steps::{Section, Step};

/// GitHub refuses a comment of more than 65,536 characters. The rest is for headings and notices.
const ROOM: usize = 60_000;
/// The limit for each kind of message, so that messages cannot crowd out the steps.
const ROOM_FOR_MESSAGES: usize = 8_000;
const LONGEST_MESSAGE_LINE: usize = 2_000;
const LONGEST_HEADING: usize = 500;

#[derive(Default)]
pub struct Document<'a> {
    /// `Plan` or `Drift`.
    pub title: &'a str,
    pub stack: Option<&'a str>,
    pub project: Option<&'a str>,
    pub steps: &'a [Step],
    pub outputs: &'a [Change],
    pub errors: Vec<String>,
    pub data_loss: Vec<String>,
    pub conflicts: Vec<String>,
    pub warnings: Vec<String>,
    /// Our own closing text, which is Markdown already.
    pub closing: &'a [String],
}

/// A run of backticks that is longer than any in the text.
fn ticks(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

pub fn code_span(text: &str) -> String {
    let ticks = ticks(text, 1);
    let pad = if text.contains('`') { " " } else { "" };
    format!("{ticks}{pad}{}{pad}{ticks}", visible(text))
}

/// The most room that a line can take: its backticks may make both fences longer.
fn cost(line: &str) -> usize {
    line.len() + 1 + 2 * (ticks(line, 3).len() - 3)
}

fn clipped(line: &str, length: usize) -> String {
    if line.len() <= length { line.into() } else { format!("{}…", &line[..line.floor_char_boundary(length)]) }
}

fn section(title: &str, language: &str, lines: &[String]) -> Option<String> {
    let text = lines.join("\n");
    let fence = ticks(&text, 3);
    (!lines.is_empty()).then(|| format!("#### {title}\n\n{fence}{language}\n{text}\n{fence}"))
}

fn messages(title: &str, messages: &[String]) -> Option<String> {
    let lines = messages.iter().flat_map(|message| message.lines());
    let mut lines: Vec<String> = lines.map(|line| clipped(&visible(line), LONGEST_MESSAGE_LINE)).collect();
    let mut room = ROOM_FOR_MESSAGES;
    let kept = lines.iter().take_while(|line| room.checked_sub(cost(line)).map(|left| room = left).is_some()).count();
    let cut = lines.split_off(kept).len();
    let notice = (cut > 0).then(|| format!("\n\n**Cut for length: {}.**", counted(cut, "more line")));
    Some(section(title, "text", &lines)? + &notice.unwrap_or_default())
}

/// A step's headings, and then its values.
struct Block {
    section: Section,
    /// The number of heading lines. A replaced grant has two.
    headings: usize,
    lines: Vec<String>,
}

impl Block {
    fn new(section: Section, lines: Vec<lines::Line>) -> Self {
        let longest = if section == Section::Grants { LONGEST_MESSAGE_LINE } else { LONGEST_HEADING };
        let headings = lines.iter().filter(|line| line.is_heading).count();
        let text = |line: lines::Line| if line.is_heading { clipped(&line.text, longest) } else { line.text };
        Self { section, headings, lines: lines.into_iter().map(text).collect() }
    }

    /// Keeps this many lines, and returns the room that is saved.
    fn cut_to(&mut self, count: usize) -> usize {
        self.lines.drain(count..).map(|line| cost(&line)).sum()
    }
}

/// Cuts values, the longest first, and then whole steps, losses and grants last. Returns how many of each.
fn shorten(blocks: &mut [Block], room: usize) -> (usize, usize) {
    let size = |block: &Block| block.lines.iter().map(|line| cost(line)).sum::<usize>();
    let mut total = blocks.iter().map(size).sum::<usize>();
    let mut cut_values = 0;
    let mut cut_steps = 0;
    let mut with_values: Vec<_> = blocks.iter_mut().filter(|block| block.lines.len() > block.headings).collect();
    with_values.sort_by_cached_key(|block| {
        (block.section != Section::Grants || size(block) > LONGEST_MESSAGE_LINE, size(block))
    });
    while let Some(block) = with_values.pop_if(|_| total > room) {
        total -= block.cut_to(block.headings);
        cut_values += 1;
    }
    let mut whole: Vec<_> = blocks.iter_mut().filter(|block| !block.lines.is_empty()).collect();
    whole.sort_by_key(|block| block.section);
    while let Some(block) = whole.pop_if(|_| total > room) {
        total -= block.cut_to(0);
        cut_steps += 1;
    }
    (cut_values, cut_steps)
}

impl Document<'_> {
    pub fn render(&self) -> String {
        let named = |words: &str, name: Option<&str>| {
            name.map(|name| format!(" {words} {}", code_span(&clipped(name, LONGEST_HEADING / 2)))).unwrap_or_default()
        };
        let mut parts =
            vec![format!("### {}{}{}", self.title, named("for the stack", self.stack), named("in", self.project))];
        parts.extend(lines::totals(self.steps).map(|totals| format!("**{totals}**")));
        if !self.data_loss.is_empty() {
            parts.push(format!("**It loses the data of {}.**", counted(self.data_loss.len(), "database")));
        }
        if !self.conflicts.is_empty() {
            parts.push(format!("**It cannot be applied, as it has {}.**", counted(self.conflicts.len(), "conflict")));
        }
        let before = [messages("Errors", &self.errors), messages("Data loss", &self.data_loss)];
        let between = [messages("Conflicts", &self.conflicts), messages("Warnings", &self.warnings)];

        let of_step = |step: &Step| Block::new(step.section(), lines::of_step(step, Detail::Values));
        let of_outputs = Block::new(Section::Others, lines::of_outputs(self.outputs));
        let mut blocks: Vec<Block> = self.steps.iter().map(of_step).chain([of_outputs]).collect();
        let taken: usize =
            before.iter().chain(&between).flatten().chain(&parts).chain(self.closing).map(String::len).sum();
        let (cut_values, cut_steps) = shorten(&mut blocks, ROOM.saturating_sub(taken));
        let steps = |title: &str, wanted: Section| {
            let chosen = blocks.iter().filter(|block| block.section == wanted);
            section(title, "diff", &chosen.flat_map(|block| block.lines.clone()).collect::<Vec<_>>())
        };

        let first = [steps("Deletions and replacements", Section::Losses), steps("Access", Section::Grants)];
        let sections = before.into_iter().chain(first).chain(between);
        parts.extend(sections.chain([steps("Changes", Section::Others)]).flatten());
        parts.extend(
            (cut_values > 0).then(|| format!("**Cut for length: the values of {}.**", counted(cut_values, "step"))),
        );
        parts.extend((cut_steps > 0).then(|| format!("**Cut for length: {}.**", counted(cut_steps, "whole step"))));
        parts.extend_from_slice(self.closing);
        parts.join("\n\n")
    }
}
