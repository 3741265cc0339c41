//! Spans in the engine's OpenTelemetry trace.

use std::time::{SystemTime, UNIX_EPOCH};

use agentcloud_api::{Environment, RequestRecord};
use opentelemetry_proto::tonic::collector::trace::v1::ExportTraceServiceRequest;
use opentelemetry_proto::tonic::collector::trace::v1::trace_service_client::TraceServiceClient;
use opentelemetry_proto::tonic::common::v1::{AnyValue, KeyValue, any_value};
use opentelemetry_proto::tonic::resource::v1::Resource;
use opentelemetry_proto::tonic::trace::v1::span::SpanKind;
use opentelemetry_proto::tonic::trace::v1::{ResourceSpans, ScopeSpans, Span, Status, status};
use tonic::transport::Channel;

use super::engine::{SIDE_CALL_TIMEOUT, channel_to};

pub struct Tracer {
    collector: Channel,
    /// The `traceparent` for calls that carry none.
    process_parent: Option<String>,
}

/// One call's span, then its requests' spans.
pub struct CallTrace {
    collector: Channel,
    call: Span,
    requests: Vec<Span>,
}

impl Tracer {
    pub fn from_environment(environment: &Environment) -> Option<Self> {
        let collector = channel_to(environment.get("PULUMI_OTEL_EXPORTER_OTLP_ENDPOINT")?)?;
        Some(Self { collector, process_parent: environment.get("TRACEPARENT").map(str::to_owned) })
    }

    pub fn start(&self, method: &str, urn: &str, traceparent: Option<&str>) -> CallTrace {
        let parent = traceparent.or(self.process_parent.as_deref()).and_then(parse_traceparent);
        let (trace_id, parent_span_id) = parent.unwrap_or_else(|| (fastrand::u128(1..).to_be_bytes().into(), vec![]));
        let call = Span {
            trace_id,
            parent_span_id,
            span_id: new_span_id(),
            name: format!("agentcloud.{method}"),
            kind: SpanKind::Server.into(),
            start_time_unix_nano: nanoseconds(SystemTime::now()),
            attributes: vec![text("pulumi.urn", urn)],
            ..Span::default()
        };
        CallTrace { collector: self.collector.clone(), call, requests: vec![] }
    }
}

impl CallTrace {
    pub fn add_request(&mut self, request: &RequestRecord) {
        let mut attributes = vec![
            text("http.request.method", request.method.as_str()),
            text("url.path", &request.route),
            integer("http.request.resend_count", request.attempt as i64 - 1),
        ];
        attributes.extend(request.status.map(|status| integer("http.response.status_code", status.into())));
        self.requests.push(Span {
            trace_id: self.call.trace_id.clone(),
            parent_span_id: self.call.span_id.clone(),
            span_id: new_span_id(),
            name: request.method.to_string(),
            kind: SpanKind::Client.into(),
            start_time_unix_nano: nanoseconds(request.started),
            end_time_unix_nano: nanoseconds(request.started + request.duration),
            attributes,
            status: error_status(request.status.is_none_or(|status| status >= 400)),
            ..Span::default()
        });
    }

    /// Exports the spans before the call is answered, since the engine may kill the process right after.
    pub async fn finish(self, failed: bool) {
        let Self { collector, call, requests: mut spans } = self;
        spans.push(Span { end_time_unix_nano: nanoseconds(SystemTime::now()), status: error_status(failed), ..call });
        let attributes = vec![text("service.name", "pulumi-resource-agentcloud")];
        let resource = Some(Resource { attributes, ..Resource::default() });
        let scope_spans = vec![ScopeSpans { spans, ..ScopeSpans::default() }];
        let request = ExportTraceServiceRequest {
            resource_spans: vec![ResourceSpans { resource, scope_spans, ..ResourceSpans::default() }],
        };
        let _ = tokio::time::timeout(SIDE_CALL_TIMEOUT, TraceServiceClient::new(collector).export(request)).await;
    }
}

/// The trace and span IDs of a W3C `traceparent`.
fn parse_traceparent(header: &str) -> Option<(Vec<u8>, Vec<u8>)> {
    let mut parts = header.split('-').skip(1);
    let mut bytes = |length| hex::decode(parts.next()?).ok().filter(|bytes| bytes.len() == length);
    Some((bytes(16)?, bytes(8)?))
}

fn new_span_id() -> Vec<u8> {
    fastrand::u64(1..).to_be_bytes().into()
}

fn nanoseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos() as u64
}

fn error_status(failed: bool) -> Option<Status> {
    failed.then(|| Status { code: status::StatusCode::Error.into(), ..Status::default() })
}

fn text(key: &str, value: &str) -> KeyValue {
    attribute(key, any_value::Value::StringValue(value.into()))
}

fn integer(key: &str, value: i64) -> KeyValue {
    attribute(key, any_value::Value::IntValue(value))
}

fn attribute(key: &str, value: any_value::Value) -> KeyValue {
    KeyValue { key: key.into(), value: Some(AnyValue { value: Some(value) }), ..KeyValue::default() }
}

#[cfg(test)]
mod tests {
    use super::parse_traceparent;

    #[test]
    fn a_traceparent_gives_its_ids_unless_it_is_malformed() {
        let header = format!("00-{}-{}-01", "ab".repeat(16), "cd".repeat(8));
        assert_eq!(parse_traceparent(&header), Some((vec![0xab; 16], vec![0xcd; 8])));
        for malformed in ["", "00-ab-cd-01", &header.replace('c', "x")] {
            assert_eq!(parse_traceparent(malformed), None);
        }
    }
}
