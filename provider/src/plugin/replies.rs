//! The lifecycle's results, as protobuf messages and gRPC statuses.

use prost::Message;
use tonic::codegen::http;
use tonic::{Code, Status};

use crate::lifecycle::{Change, ChangeKind, Diff, Listed};
use crate::model::{FailedStep, Problem, Value, explained};
use agentcloud_api::{Error, Kind, Result, Secrets};
use agentcloud_protocol::proto::diff_response::DiffChanges;
use agentcloud_protocol::proto::list_response::{Continuation, Response, Result as ListResult};
use agentcloud_protocol::proto::{
    CheckFailure, DiffResponse, ErrorResourceInitFailed, ListRequest, PropertyDiff, property_diff,
};
use agentcloud_protocol::{codec, rpc};

/// The message travels in a header, and an engine may limit a reply's headers to 8 KiB in all.
const LONGEST_MESSAGE: usize = 4500;
const WITH_PARTIAL_STATE: &str = "the step has failed";

pub fn status(FailedStep { error, partial }: FailedStep, secrets: &Secrets) -> Status {
    let code = match error.kind {
        Kind::InvalidArgument => Code::InvalidArgument,
        Kind::PermissionDenied => Code::PermissionDenied,
        Kind::NotFound => Code::NotFound,
        Kind::FailedPrecondition => Code::FailedPrecondition,
        Kind::ResourceExhausted => Code::ResourceExhausted,
        Kind::Unavailable => Code::Unavailable,
        Kind::DeadlineExceeded => Code::DeadlineExceeded,
        Kind::Cancelled => Code::Cancelled,
        Kind::Unexpected => Code::Unknown,
    };
    let mut message = secrets.scrub(&explained(&error));
    message.truncate(message.floor_char_boundary(LONGEST_MESSAGE));
    let Some(state) = partial else {
        return Status::new(code, message);
    };
    // The engine shows the reasons in place of the status's own message, so they alone have the text.
    let failed = ErrorResourceInitFailed {
        id: state.id.clone(),
        properties: Some(codec::encode(state.into_stored())),
        reasons: vec![message],
    };
    let type_url = "type.googleapis.com/pulumirpc.ErrorResourceInitFailed".to_owned();
    let details = vec![prost_types::Any { type_url, value: failed.encode_to_vec() }];
    let status = rpc::Status { code: code.into(), message: WITH_PARTIAL_STATE.into(), details };
    Status::with_details(code, WITH_PARTIAL_STATE, status.encode_to_vec().into())
}

/// Replaces the protobuf decoder's recursion error, which comes before our own depth check, with one naming our limit.
pub fn explain_nesting<T>(mut response: http::Response<T>) -> http::Response<T> {
    if Status::from_header_map(response.headers())
        .is_some_and(|status| status.code() == Code::Internal && status.message().ends_with("recursion limit reached"))
    {
        let explained = Status::invalid_argument(format!("an input is nested deeper than {} levels", Value::MAX_DEPTH));
        // The status is plain text, which any header can hold.
        let _ = explained.add_header(response.headers_mut());
    }
    response
}

/// The engine prints the value of a failure's `property` unredacted, so that is set only where it `may_show`.
pub fn failures(problems: Vec<Problem>, may_show: impl Fn(&str) -> bool) -> Vec<CheckFailure> {
    let failure = |Problem { property, reason }| CheckFailure {
        property: if may_show(&property) { property } else { String::new() },
        reason,
    };
    problems.into_iter().map(failure).collect()
}

pub fn diff(Diff { changes, deletes_first }: Diff) -> DiffResponse {
    use property_diff::Kind as Wire;
    let detail = |change: &Change| {
        let kind = match (change.kind, change.replaces) {
            (ChangeKind::Add, false) => Wire::Add,
            (ChangeKind::Add, true) => Wire::AddReplace,
            (ChangeKind::Update, false) => Wire::Update,
            (ChangeKind::Update, true) => Wire::UpdateReplace,
            (ChangeKind::Delete, false) => Wire::Delete,
            (ChangeKind::Delete, true) => Wire::DeleteReplace,
        };
        (change.property.clone(), PropertyDiff { kind: kind.into() })
    };
    DiffResponse {
        changes: if changes.is_empty() { DiffChanges::DiffNone } else { DiffChanges::DiffSome }.into(),
        replaces: changes.iter().filter(|change| change.replaces).map(|change| change.property.clone()).collect(),
        diffs: changes.iter().map(|change| change.property.clone()).collect(),
        detailed_diff: changes.iter().map(detail).collect(),
        has_detailed_diff: true,
        delete_before_replace: deletes_first,
    }
}

/// The continuation token is the number of results that were sent before.
pub fn list_page(request: &ListRequest, listed: Vec<Listed>) -> Result<Vec<Response>> {
    let or_all = |count: i64| usize::try_from(count).ok().filter(|count| *count > 0).unwrap_or(usize::MAX);
    let start = match request.continuation_token.as_str() {
        "" => 0,
        token => token
            .parse::<usize>()
            .map_err(|_| Error::invalid("the continuation token is not one of this provider's"))?,
    };
    let total = listed.len().min(or_all(request.limit));
    let end = total.min(start.saturating_add(or_all(request.page_size)));
    let results =
        listed.into_iter().take(end).skip(start).map(|Listed { id, name }| Response::Result(ListResult { id, name }));
    let more = (end < total).then(|| Response::Continuation(Continuation { continuation_token: end.to_string() }));
    Ok(results.chain(more).collect())
}
