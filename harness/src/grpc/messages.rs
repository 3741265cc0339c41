//! Parts that many requests and replies share.

use tonic::Status;

use super::proto::CheckFailure;

pub fn urn(type_name: &str, name: &str) -> String {
    format!("urn:pulumi:dev::shop::{}::{name}", crate::catalog::token(type_name))
}

/// Turns the failures of a check into an error.
pub fn accept(failures: &[CheckFailure]) -> Result<(), Status> {
    let lines: Vec<_> = failures.iter().map(|failure| format!("[{}] {}", failure.property, failure.reason)).collect();
    if lines.is_empty() { Ok(()) } else { Err(Status::invalid_argument(lines.join("\n"))) }
}
