//! Validates inputs, and fills in names and projects.

pub mod naming;
pub mod project;
pub mod validation;
