//! Reads YAML as Pulumi does: only the first document, and numbers of any size.

use std::fmt;

use serde::de::{Deserialize, Deserializer, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor};
use serde_norway::{Mapping, Value};

/// The library's own `Value` refuses an integer of more than 64 bits.
struct Lenient(Value);
struct LenientVisitor;

macro_rules! scalars {
    ($($method:ident($kind:ty) => $convert:expr;)*) => {
        $(fn $method<E: Error>(self, value: $kind) -> Result<Value, E> {
            Ok($convert(value).into())
        })*
    };
}

impl<'de> Visitor<'de> for LenientVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a YAML value")
    }

    scalars! {
        visit_bool(bool) => Value::Bool;
        visit_i64(i64) => Value::from;
        visit_u64(u64) => Value::from;
        visit_f64(f64) => Value::from;
        visit_str(&str) => str::to_owned;
        visit_i128(i128) => |number: i128| number.to_string();
        visit_u128(u128) => |number: u128| number.to_string();
    }

    fn visit_unit<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E: Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).map(|item| item.map(|Lenient(item)| item)).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut mapping = Mapping::new();
        while let Some((Lenient(key), Lenient(value))) = entries.next_entry()? {
            if mapping.insert(key, value).is_some() {
                return Err(A::Error::custom("a key is there twice"));
            }
        }
        Ok(mapping.into())
    }

    /// A value with a tag.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Value, A::Error> {
        tagged.variant::<String>()?.1.newtype_variant().map(|Lenient(value)| value)
    }
}

impl<'de> Deserialize<'de> for Lenient {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(LenientVisitor).map(Self)
    }
}

pub fn parse(text: &str) -> serde_norway::Result<Value> {
    let first = serde_norway::Deserializer::from_str(text.trim_start_matches('\u{feff}')).next();
    let mut document = first.map(Lenient::deserialize).transpose()?.map_or(Value::Null, |Lenient(value)| value);
    document.apply_merge()?;
    Ok(document)
}
