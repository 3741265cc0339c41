//! Steps in colour. The console drops it for anything but a terminal.

use anstyle::Style;

use super::lines::{self, Line, Mark};
use crate::printing::console::{GREEN, MAGENTA, RED, YELLOW};
use crate::reading::changes::Change;
use crate::reading::steps::Step;

/// `None` if there is nothing to show.
pub fn render(steps: &[Step], outputs: &[Change]) -> Option<String> {
    let blocks = steps.iter().map(lines::of_step).chain([lines::of_outputs(outputs)]).filter(|block| !block.is_empty());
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
