//! Makes the files that follow from the provider's declarations, the examples and the features.

pub mod python_example;
pub mod reference;
pub mod snippets;
pub mod specification;
