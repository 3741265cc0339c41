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
    /// The reply does not have the expected form.
    Unexpected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// The failure is on our side: no request was involved, or no retry will help.
    Local,
    /// The operation was cancelled, or ran out of time.
    Stopped,
    NotConnected,
    /// The connection broke after the request may have arrived.
    Broken,
    /// The request may have arrived, but no reply came in time.
    TimedOut,
    /// The request arrived, but its reply cannot be used.
    OddReply,
    /// The reply exceeds our limit on size or memory.
    TooLarge,
    /// A poll did not find the object that is waited for.
    Missing,
    /// The API refuses for now, as other work on the object has to end first.
    Busy,
    Answered {
        status: u16,
        /// The body was the API's own, not a proxy's or a login page.
        by_api: bool,
        retry_after: Option<Duration>,
    },
}

/// What the user should do next. Most variants only name the situation, since the advice differs between the provider
/// and the infra command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Hint {
    Text(String),
    NoUrl,
    Unreachable,
    /// Something other than the API answered, such as a proxy or a login page.
    Intercepted,
    OddReply,
    /// An error came in JSON, but not in the shape that the map gives.
    OddError,
    /// The API differs from the API map. The text names the map entries that would fix that.
    Map(String),
    NotFound,
    /// A whole collection answers 404, not just one object. The text is the collection's table in the API map.
    NoCollection(String),
    RateLimited,
    OutOfTime,
}

impl<T: Into<String>> From<T> for Hint {
    fn from(text: T) -> Self {
        Self::Text(text.into())
    }
}

/// `Display` shows only the message. Each program words the hint for its own users.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub kind: Kind,
    pub message: String,
    pub hint: Option<Hint>,
    /// A create failed, but may have created its object anyway.
    pub is_unconfirmed: bool,
    pub(crate) cause: Cause,
}

impl Error {
    pub fn new(kind: Kind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), hint: None, is_unconfirmed: false, cause: Cause::Local }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Kind::InvalidArgument, message)
    }

    pub fn odd_reply(problem: impl std::fmt::Display) -> Self {
        Self::new(Kind::Unexpected, format!("the API's reply {problem}"))
            .caused_by(Cause::OddReply)
            .hint(Hint::OddReply)
    }

    pub(crate) fn cancelled() -> Self {
        Self::new(Kind::Cancelled, "the operation was cancelled").caused_by(Cause::Stopped)
    }

    pub(crate) fn out_of_time() -> Self {
        Self::new(Kind::DeadlineExceeded, "the operation timed out").caused_by(Cause::Stopped).hint(Hint::OutOfTime)
    }

    pub(crate) fn caused_by(self, cause: Cause) -> Self {
        Self { cause, ..self }
    }

    pub(crate) fn unconfirmed(self) -> Self {
        Self { is_unconfirmed: true, ..self }
    }

    pub fn hint(self, hint: impl Into<Hint>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    /// Prefixes the message with what was being done.
    pub fn context(self, doing: impl std::fmt::Display) -> Self {
        Self { message: format!("{doing}: {}", self.message), ..self }
    }

    /// Appends the `earlier` error, which was being retried when this one occurred.
    pub(crate) fn after(self, earlier: &Error) -> Self {
        Self { message: format!("{}, after: {}", self.message, earlier.message), ..self }
    }

    /// Whether the API itself answered with this status.
    pub fn is_api_status(&self, wanted: u16) -> bool {
        matches!(self.cause, Cause::Answered { status, by_api: true, .. } if status == wanted)
    }

    /// Whether the API itself, and not a proxy, reports "not found".
    pub fn is_not_found(&self) -> bool {
        self.is_api_status(404)
    }

    /// Whether eventual consistency could explain this refusal: the API may not see an earlier write yet.
    pub(crate) fn may_be_lag(&self) -> bool {
        matches!(self.cause, Cause::Answered { status: 400 | 404 | 409 | 412 | 422 | 424, by_api: true, .. })
    }

    /// Whether the API as a whole may be down.
    pub(crate) fn shows_outage(&self) -> bool {
        matches!(
            self.cause,
            Cause::NotConnected | Cause::Broken | Cause::TimedOut | Cause::Answered { status: 502..=504 | 520..=524, .. }
        )
    }

    /// Whether the API, or a gateway in front of it, answered with this status.
    pub(crate) fn is_status(&self, wanted: u16) -> bool {
        matches!(self.cause, Cause::Answered { status, .. } if status == wanted)
    }

    /// Whether any request, even a write, may be retried after this error.
    pub(crate) fn is_transient(&self) -> bool {
        matches!(
            self.cause,
            Cause::NotConnected
                | Cause::Broken
                | Cause::Busy
                | Cause::Answered { status: 408 | 423 | 429 | 502..=504 | 520..=524, .. }
        )
    }

    /// Whether a read may be retried after this error.
    pub(crate) fn is_transient_for_reads(&self) -> bool {
        self.is_transient() || self.is_status(500) || self.cause == Cause::TimedOut
    }

    pub(crate) fn came_after_sending(&self) -> bool {
        !matches!(self.cause, Cause::Local | Cause::Stopped | Cause::NotConnected | Cause::Missing)
    }

    pub(crate) fn may_have_taken_effect(&self) -> bool {
        matches!(
            self.cause,
            Cause::Broken | Cause::TimedOut | Cause::OddReply | Cause::TooLarge | Cause::Answered { status: 500.., .. }
        )
    }

    pub(crate) fn retry_after(&self) -> Option<Duration> {
        match self.cause {
            Cause::Answered { retry_after, .. } => retry_after,
            _ => None,
        }
    }
}
