//! What the model of the engine has asked the provider to write, and how that went.

use crate::shown::ShownStep;

#[derive(Default)]
pub struct Journal {
    pub shown: Vec<ShownStep>,
    /// The message of each step that failed. A command's own error is only the first of them.
    pub errors: Vec<String>,
}
