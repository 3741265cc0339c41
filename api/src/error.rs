//! One error for every layer: what went wrong, what to do next, and whether to try again.

use std::time::Duration;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    InvalidArgument,
    PermissionDenied,
    NotFound,
    FailedPrecondition,
    ResourceExhausted,
    Unavailable,
    DeadlineExceeded,
    Cancelled,
    /// A reply that makes no sense.
    Unexpected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// No request was involved, or none will help.
    Local,
    NotConnected,
    /// The connection broke after the request may have arrived.
    Broken,
    /// The request may have arrived, but no usable reply came.
    NoUsableReply,
    Answered {
        status: u16,
        /// The body was the API's own, not a proxy's or a login page.
        by_api: bool,
        retry_after: Option<Duration>,
    },
}

/// The next step. Where that depends on the program that the user runs, only the situation is named.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hint {
    Text(String),
    NoUrl,
    Unreachable,
    /// Something else than the API answered.
    Intercepted,
    OddReply,
    NotFound,
    RateLimited,
    OutOfTime,
    MayHaveBeenCreated,
}

impl<T: Into<String>> From<T> for Hint {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

/// It displays without its hint, which is for the caller to word.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: Kind,
    pub message: String,
    pub hint: Option<Hint>,
    pub(crate) cause: Cause,
}

impl Error {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), hint: None, cause: Cause::Local }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Kind::InvalidArgument, message)
    }

    pub fn odd_reply(problem: impl std::fmt::Display) -> Self {
        Self::new(Kind::Unexpected, format!("the API's reply {problem}"))
            .caused_by(Cause::NoUsableReply)
            .hint(Hint::OddReply)
    }

    pub(crate) fn caused_by(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    pub fn hint(self, hint: impl Into<Hint>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Says what was being done.
    pub fn context(self, doing: impl std::fmt::Display) -> Self {
        Self { message: format!("{doing}: {}", self.message), ..self }
    }

    /// Whether the API itself answered with this status.
    pub fn is_api_status(&self, wanted: u16) -> bool {
        matches!(self.cause, Cause::Answered { status, by_api: true, .. } if status == wanted)
    }

    pub(crate) fn is_transient(&self) -> bool {
        matches!(self.cause, Cause::NotConnected | Cause::Broken | Cause::Answered { status: 429 | 502..=504, .. })
    }

    pub(crate) fn may_have_taken_effect(&self) -> bool {
        matches!(self.cause, Cause::Broken | Cause::NoUsableReply | Cause::Answered { status: 500.., .. })
    }

    pub(crate) fn retry_after(&self) -> Option<Duration> {
        match self.cause {
            Cause::Answered { retry_after, .. } => retry_after,
            _ => None,
        }
    }
}
