//! Judges the value that the platform has for one input after a write. It is a pure function.

use crate::model::{Equality, Field, Value, is_blank};

/// What is known of one input around a write. No value here has secret marks, and null means not set.
pub struct Case {
    pub sending: Sending,
    pub in_state: Value,
    /// What a read showed just before the write. With no such read, it is the value in state.
    pub before: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sending {
    NotSent,
    Changed,
    /// The program's value was sent again: it has held before, and the program has not changed it since.
    Repeated,
}

impl Case {
    pub const CREATED: Self = Self { sending: Sending::Changed, in_state: Value::Null, before: Value::Null };

    /// A stale read can show an old value, but never a new one.
    pub fn is_new(&self, found: &Value) -> bool {
        *found != self.in_state && *found != self.before
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Holds,
    /// The platform has put a value of its own in place of ours, such as a clamped size.
    OwnValue,
    NotTaken,
    /// Someone else changed the input before the write.
    ChangedOutside,
    /// The input changed with the write, though the write did not name it.
    Reset,
}

/// `wanted` is the program's value, and `found` the platform's.
pub fn judge(field: &Field, case: &Case, wanted: &Value, found: &Value) -> Verdict {
    let is_equal = field.equality.holds(wanted, found);
    match case.sending {
        Sending::NotSent if is_equal || *found == case.in_state => Verdict::Holds,
        Sending::NotSent if *found == case.before => Verdict::ChangedOutside,
        Sending::NotSent => Verdict::Reset,
        // A schema may have more than ours, so one that has not changed at all may have kept what we removed.
        Sending::Changed if is_equal && field.equality == Equality::JsonSchema && !case.is_new(found) => {
            if field.equality.holds(found, wanted) { Verdict::Holds } else { Verdict::OwnValue }
        }
        _ if is_equal => Verdict::Holds,
        _ if is_blank(found) || field.target().is_some() => Verdict::NotTaken,
        _ if case.is_new(found) => Verdict::OwnValue,
        // The old value of a path that was cleared may be the platform's default.
        _ if is_blank(wanted) && field.equality == Equality::Path => Verdict::OwnValue,
        Sending::Repeated if !is_blank(wanted) => Verdict::OwnValue,
        _ => Verdict::NotTaken,
    }
}
