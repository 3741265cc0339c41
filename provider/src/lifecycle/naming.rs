//! Names for resources whose program gives none.

use crate::model::{Properties, Value};

/// Marks inputs whose name was left out. A replacement gets a new name then, so it can create first.
pub const AUTO_NAMED: &str = "__autoNamed";
const SUFFIX_LENGTH: usize = 7;

/// The engine's `autonaming` setting.
pub enum Naming {
    /// From the logical name and this seed, which a saved plan repeats.
    Random(Vec<u8>),
    Proposed(String),
    Disabled,
}

/// A name stays as it is once there is one, whatever the setting: a new one would replace the object.
pub fn choose(property: &str, logical_name: &str, old_inputs: &Properties, naming: &Naming) -> Option<Value> {
    match (old_inputs.get(property), naming) {
        (Some(old), _) => Some(old.clone()),
        (None, Naming::Disabled) => None,
        (None, Naming::Proposed(name)) => Some(name.as_str().into()),
        (None, Naming::Random(seed)) => {
            let mut digits = hex::encode(seed);
            digits.extend(std::iter::repeat_with(|| fastrand::digit(16)).take(SUFFIX_LENGTH));
            Some(Value::Text(format!("{logical_name}-{}", &digits[..SUFFIX_LENGTH])))
        }
    }
}
