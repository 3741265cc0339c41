//! Pulumi's values inside protobuf's `Struct`.

use prost_types::value::Kind;
use prost_types::{ListValue, Struct};

use crate::{Properties, Value};

/// The key that marks an object as a secret, an asset or the like.
pub const SIGNATURE: &str = "4dabf18193072939515e22adb298388d";
const SECRET: &str = "1b47061264138c4ac30d75fd1eb44270";
/// The first may stand for any type. The rest are for bools, numbers, lists and objects.
pub const UNKNOWNS: [&str; 5] = [
    "04da6b54-80e4-46f7-96ec-b56ff0331ba9",
    "1c4a061d-8072-4f0a-a4cb-0ff528b18fe7",
    "3eeb2bf0-c639-47a8-9e75-3b44932eb421",
    "6a19a0b0-7e62-4c92-b797-7f8e31da9cc2",
    "dd056dcd-154b-4c76-9bd3-c8f88648b5ff",
];

/// A property that holds what no resource of ours can take.
#[derive(Debug, thiserror::Error)]
#[error("{property} {complaint}")]
pub struct Unusable {
    property: String,
    complaint: String,
}

impl From<Unusable> for tonic::Status {
    fn from(error: Unusable) -> Self {
        Self::invalid_argument(error.to_string())
    }
}

pub fn decode(properties: Option<Struct>) -> Result<Properties, Unusable> {
    let decode_property = |(name, value): (String, _)| match decode_value(value, 0) {
        Ok(value) => Ok((name, value)),
        Err(complaint) => Err(Unusable { property: name, complaint }),
    };
    properties.unwrap_or_default().fields.into_iter().map(decode_property).collect()
}

fn decode_value(value: prost_types::Value, depth: usize) -> Result<Value, String> {
    if depth > Value::MAX_DEPTH {
        return Err(format!("is nested deeper than {} levels", Value::MAX_DEPTH));
    }
    let inner = |value| decode_value(value, depth + 1);
    Ok(match value.kind {
        None | Some(Kind::NullValue(_)) => Value::Null,
        Some(Kind::BoolValue(flag)) => Value::Bool(flag),
        Some(Kind::NumberValue(number)) => Value::Number(number),
        Some(Kind::StringValue(text)) if UNKNOWNS.contains(&text.as_str()) => Value::Unknown,
        Some(Kind::StringValue(text)) => Value::Text(text),
        Some(Kind::ListValue(list)) => Value::List(list.values.into_iter().map(inner).collect::<Result<_, _>>()?),
        Some(Kind::StructValue(Struct { mut fields })) => {
            match fields.remove(SIGNATURE).and_then(|signature| signature.kind) {
                None => {
                    let members = fields.into_iter().map(|(key, value)| inner(value).map(|value| (key, value)));
                    Value::Object(members.collect::<Result<_, _>>()?)
                }
                Some(Kind::StringValue(signature)) if signature == SECRET => {
                    inner(fields.remove("value").unwrap_or_default())?.into_secret()
                }
                Some(_) => return Err("holds an asset, an archive or a resource, where only plain data will do".into()),
            }
        }
    })
}

pub fn encode(properties: Properties) -> Struct {
    Struct { fields: properties.into_iter().map(|(name, value)| (name, encode_value(value))).collect() }
}

fn encode_value(value: Value) -> prost_types::Value {
    let kind = match value {
        Value::Null => Kind::NullValue(0),
        Value::Bool(flag) => Kind::BoolValue(flag),
        Value::Number(number) => Kind::NumberValue(number),
        Value::Text(text) => Kind::StringValue(text),
        Value::List(items) => Kind::ListValue(ListValue { values: items.into_iter().map(encode_value).collect() }),
        Value::Object(members) => Kind::StructValue(encode(members)),
        Value::Secret(inner) => {
            Kind::StructValue(encode([(SIGNATURE.into(), SECRET.into()), ("value".into(), *inner)].into()))
        }
        Value::Unknown => Kind::StringValue(UNKNOWNS[0].into()),
    };
    prost_types::Value { kind: Some(kind) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use prost::Message;

    use super::*;
    use crate::proto::CheckRequest;

    fn any_value() -> impl Strategy<Value = Value> {
        let leaf = prop_oneof![
            Just(Value::Null),
            Just(Value::Unknown),
            any::<bool>().prop_map(Value::Bool),
            (-1e18..1e18).prop_map(Value::Number),
            ".{0,6}".prop_map(Value::Text),
        ];
        leaf.prop_recursive(8, 48, 4, |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::List),
                prop::collection::btree_map("[a-c]|value", inner.clone(), 0..4).prop_map(Value::Object),
                inner.prop_map(Value::into_secret),
            ]
        })
    }

    fn over_the_wire(value: Value) -> Result<Value, String> {
        let request = CheckRequest { news: Some(encode([("input".into(), value)].into())), ..Default::default() };
        let received = CheckRequest::decode(&*request.encode_to_vec()).map_err(|error| error.to_string())?;
        Ok(decode(received.news).map_err(|error| error.to_string())?.remove("input").unwrap())
    }

    fn nested(depth: usize) -> Value {
        (0..depth).fold(Value::Null, |inner, _| Value::Object([("a".into(), inner)].into()))
    }

    proptest! {
        #[test]
        fn secrets_and_unknowns_survive_at_any_depth(value in any_value()) {
            prop_assert_eq!(over_the_wire(value.clone()), Ok(value));
        }

        #[test]
        fn marking_hides_all_that_either_side_hid_and_changes_no_data(value in any_value(), template in any_value()) {
            for value in [value, template.plain()] {
                let marked = value.clone().with_secrets_of(Some(&template));
                prop_assert!(marked.hides_as_much_as(&template) && marked.hides_as_much_as(&value));
                prop_assert_eq!(marked.plain(), value.plain());
                prop_assert_eq!(marked.has_secret(), value.has_secret() || template.has_secret());
            }
        }

        #[test]
        fn only_known_values_become_json(value in any_value()) {
            match value.to_json() {
                Some(json) => prop_assert_eq!(Value::from(json), value.plain()),
                None => prop_assert!(value.has_unknown()),
            }
        }
    }

    #[test]
    fn nesting_past_the_limit_is_refused() {
        assert_eq!(over_the_wire(nested(30)), Ok(nested(30)));
        assert_eq!(over_the_wire(nested(31)), Err("input is nested deeper than 30 levels".into()));
        assert!(over_the_wire(nested(200)).unwrap_err().contains("recursion limit"));
    }

    #[test]
    fn every_sentinel_is_unknown() {
        for sentinel in UNKNOWNS {
            assert_eq!(over_the_wire(sentinel.into()), Ok(Value::Unknown));
        }
    }

    #[test]
    fn an_asset_is_refused() {
        let asset = Value::Object([(SIGNATURE.into(), "c44067f5952c0a294b673a41bacd8c17".into())].into());
        assert!(over_the_wire(asset).unwrap_err().starts_with("input holds an asset"));
    }
}
