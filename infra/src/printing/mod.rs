//! All output for the user: results, progress and questions.

pub mod console;
pub mod findings;
pub mod hints;
pub mod invocation;
pub mod lines;
pub mod markdown;
pub mod progress;
pub mod prompt;
pub mod report;
pub mod size_limit;
pub mod table;
pub mod terminal;
#[cfg(test)]
mod tests;
