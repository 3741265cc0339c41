//! A preview, with its conflicts.

use anyhow::Result;

use crate::events::Events;
use crate::ownership;
use crate::report::Report;
use crate::stack::Stack;

pub async fn preview(stack: &Stack<'_>, flags: &[&str], report: &mut Report) -> Result<Events> {
    let events = stack.pulumi.operate(&[&["preview"], flags].concat()).await?;
    report.record(&events)?;
    report.conflicts = ownership::conflicts(stack, &events).await?;
    Ok(events)
}
