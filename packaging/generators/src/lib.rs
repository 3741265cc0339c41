//! Makes the files that follow from the provider's declarations and from the examples.

pub mod python_example;
pub mod reference;
pub mod snippets;
