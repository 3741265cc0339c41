//! JSON, with Pulumi's marks for secrets and unknowns left in, as protobuf's `Struct`.

use prost_types::value::Kind;
use prost_types::{ListValue, Struct, Value};

use crate::pattern::{UNKNOWN, revealed, rewrite, secret};
use crate::program::SECRET_MARK;
use crate::{Json, members};

/// Turns the words that features use for secrets and unknowns into Pulumi's marks.
pub fn literal(value: &Json) -> Json {
    rewrite(value, &mut |part| match (part.as_str(), part.get("fn::secret"), part.get("unmarked")) {
        (Some("(unknown)"), ..) => Some(UNKNOWN.into()),
        (Some(text), ..) if text.starts_with(SECRET_MARK) => Some(secret(part.clone())),
        (_, Some(inner), _) => Some(secret(revealed(&literal(inner)))),
        (_, _, Some(inner)) => Some(inner.clone()),
        _ => None,
    })
}

pub fn to_struct(object: &Json) -> Option<Struct> {
    Some(Struct { fields: members(object).map(|(key, value)| (key.clone(), to_value(value))).collect() })
}

fn to_value(value: &Json) -> Value {
    let kind = match value {
        Json::Null => Kind::NullValue(0),
        Json::Bool(flag) => Kind::BoolValue(*flag),
        Json::Number(number) => Kind::NumberValue(number.as_f64().unwrap_or_default()),
        Json::String(text) => Kind::StringValue(text.clone()),
        Json::Array(items) => Kind::ListValue(ListValue { values: items.iter().map(to_value).collect() }),
        Json::Object(_) => Kind::StructValue(to_struct(value).unwrap_or_default()),
    };
    Value { kind: Some(kind) }
}

pub fn from_struct(object: Option<Struct>) -> Json {
    object.unwrap_or_default().fields.into_iter().map(|(key, value)| (key, from_value(value))).collect()
}

fn from_value(value: Value) -> Json {
    match value.kind {
        None | Some(Kind::NullValue(_)) => Json::Null,
        Some(Kind::BoolValue(flag)) => flag.into(),
        Some(Kind::NumberValue(number)) if number.fract() == 0.0 => (number as i64).into(),
        Some(Kind::NumberValue(number)) => number.into(),
        Some(Kind::StringValue(text)) => text.into(),
        Some(Kind::ListValue(list)) => list.values.into_iter().map(from_value).collect(),
        Some(Kind::StructValue(object)) => from_struct(Some(object)),
    }
}
