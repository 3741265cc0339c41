//! When the platform's value counts as the one that it was sent.
//!
//! Platforms tidy what they store: `./Dockerfile` may come back as `Dockerfile`. Each field declares how much of that is
//! harmless for it.

use crate::model::Value;

/// A platform is assumed to round a fraction to the nearest quarter at worst.
const ROUNDING: f64 = 0.125;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Equality {
    /// Only line ends, and space at either end, may differ.
    Exact,
    /// Letter case may differ too.
    Name,
    /// A leading `./`, and slashes at either end, may differ.
    Path,
    /// The platform may add the registry, the default tag and a digest.
    ImageReference,
    /// The platform may add members, drop nulls and reorder `required`.
    JsonSchema,
}

impl Equality {
    /// Whether the platform's value `theirs` means the same as `ours`. Neither has secret marks.
    pub fn holds(self, ours: &Value, theirs: &Value) -> bool {
        match (ours, theirs) {
            (Value::Text(ours), Value::Text(theirs)) => self.holds_for_text(ours, theirs),
            (Value::Text(text), Value::Null) | (Value::Null, Value::Text(text)) => self.holds_for_text(text, ""),
            (other, Value::Null) | (Value::Null, other) => is_blank(other),
            (Value::Number(ours), Value::Number(theirs)) if ours.fract() != 0.0 => (ours - theirs).abs() <= ROUNDING,
            (Value::List(ours), Value::List(theirs)) => {
                all_pairs(ours, theirs, |ours, theirs| self.holds(ours, theirs))
            }
            _ if self == Self::JsonSchema => is_part_of_schema(ours, theirs),
            _ => ours == theirs,
        }
    }

    pub fn holds_for_text(self, ours: &str, theirs: &str) -> bool {
        let ours = ours.trim();
        let theirs = theirs.trim();
        match self {
            Self::Exact | Self::JsonSchema => ours.lines().eq(theirs.lines()),
            Self::Name => ours.to_lowercase() == theirs.to_lowercase(),
            Self::Path => segments(ours).eq(segments(theirs)),
            Self::ImageReference => is_same_image(ours, theirs),
        }
    }
}

/// Whether this is an empty or zero value, which some APIs leave out of their replies.
pub fn is_blank(value: &Value) -> bool {
    match value {
        Value::Text(text) => text.trim().is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        other => [Value::Null, Value::Bool(false), Value::Number(0.0)].contains(other),
    }
}

fn all_pairs(ours: &[Value], theirs: &[Value], test: impl Fn(&Value, &Value) -> bool) -> bool {
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| test(ours, theirs))
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !["", "."].contains(segment))
}

/// For example, a registry turns `shop:1` into `registry.test/library/shop:1@sha256:…`, and may then drop the tag.
fn is_same_image(ours: &str, theirs: &str) -> bool {
    let (our_name, our_digest) = ours.split_once('@').unwrap_or((ours, ""));
    let (their_name, their_digest) = theirs.split_once('@').unwrap_or((theirs, ""));
    let is_their_name = |name: &str| their_name == name || their_name.ends_with(&format!("/{name}"));
    // A colon before the last slash belongs to the registry's port.
    let has_same_name = match our_name.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')) {
        Some((untagged, _)) => is_their_name(our_name) || (!their_digest.is_empty() && is_their_name(untagged)),
        None => is_their_name(our_name) || is_their_name(&format!("{our_name}:latest")),
    };
    has_same_name && (our_digest.is_empty() || our_digest == their_digest)
}

/// Whether `theirs` has all that `ours` has.
fn is_part_of_schema(ours: &Value, theirs: &Value) -> bool {
    match (ours, theirs) {
        (Value::Object(ours), Value::Object(theirs)) => {
            ours.iter().all(|(key, ours)| match (ours, theirs.get(key).unwrap_or(&Value::Null)) {
                (Value::List(ours), Value::List(theirs)) if key == "required" => {
                    ours.iter().all(|name| theirs.contains(name)) && theirs.iter().all(|name| ours.contains(name))
                }
                (ours, theirs) => is_part_of_schema(ours, theirs),
            })
        }
        (Value::List(ours), Value::List(theirs)) => all_pairs(ours, theirs, is_part_of_schema),
        _ => ours == theirs,
    }
}

#[cfg(test)]
mod tests;
