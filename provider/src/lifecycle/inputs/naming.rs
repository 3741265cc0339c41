//! Names for resources whose program gives none.

use heck::ToKebabCase;

use crate::model::Value;

const SUFFIX_LENGTH: usize = 7;

/// The engine's `autonaming` setting.
pub enum Naming {
    /// A suffix for the logical name comes from this seed, which a saved plan repeats.
    Random(Vec<u8>),
    Proposed(String),
    Disabled,
}

/// A generated name keeps to `[a-z0-9-]`, which the strictest APIs ask for. The `noun` stands in for a logical name
/// that has none of those.
pub fn generate(logical_name: &str, noun: &str, naming: &Naming) -> Option<Value> {
    match naming {
        Naming::Disabled => None,
        Naming::Proposed(name) => Some(name.as_str().into()),
        Naming::Random(seed) => {
            let stem = logical_name.replace(|c: char| !c.is_ascii_alphanumeric(), " ").to_kebab_case();
            let mut digits = hex::encode(seed);
            digits.extend(std::iter::repeat_with(|| fastrand::digit(16)).take(SUFFIX_LENGTH));
            Some(Value::Text(format!("{}-{}", if stem.is_empty() { noun } else { &stem }, &digits[..SUFFIX_LENGTH])))
        }
    }
}
