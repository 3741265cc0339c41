//! Renders steps as coloured text. `console` strips the colour unless the output is a terminal.

use anstyle::Style;

use super::lines::{self, Detail, Line, Mark};
use crate::printing::console::{GREEN, MAGENTA, RED, YELLOW};
use crate::reading::changes::Change;
use crate::reading::steps::Step;

/// `None` if there is nothing to show.
pub fn render(steps: &[Step], outputs: &[Change], detail: Detail) -> Option<String> {
    let mut in_order: Vec<&Step> = steps.iter().collect();
    in_order.sort_by_key(|step| step.section());
    // One-line steps are grouped with no blank lines between them.
    let is_brief = |step: &Step| matches!(detail, Detail::OneLine) || !step.access.is_empty();
    let groups = in_order.chunk_by(|a, b| a.section() == b.section() && is_brief(a) && is_brief(b));
    let blocks = groups.map(|group| group.iter().flat_map(|step| lines::of_step(step, detail)).collect::<Vec<_>>());
    let blocks = blocks.chain([lines::of_outputs(outputs)]).filter(|block| !block.is_empty());
    let blocks = blocks.map(|block| block.iter().map(coloured).collect::<Vec<_>>().join("\n"));
    let bold = Style::new().bold();
    let blocks: Vec<String> =
        blocks.chain(lines::totals(steps).map(|totals| format!("{bold}{totals}{bold:#}"))).collect();
    (!blocks.is_empty()).then(|| blocks.join("\n\n"))
}

fn coloured(line: &Line) -> String {
    let colour = match line.mark {
        Mark::None => Style::new(),
        Mark::Removed => RED,
        Mark::Added => GREEN,
        Mark::Changed => YELLOW,
        Mark::Replaced => MAGENTA,
    };
    let style = if line.is_heading { colour.bold() } else { colour };
    format!("{style}{}{style:#}", line.text)
}
