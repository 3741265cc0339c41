//! A Pulumi value: JSON that can also be secret or unknown, at any depth.

use std::collections::BTreeMap;

use serde_json::Value as Json;

pub type Properties = BTreeMap<String, Value>;

/// The engine and the provider keep notes of their own in properties whose names start with this.
pub const INTERNAL: &str = "__";

pub fn is_internal(name: &str) -> bool {
    name.starts_with(INTERNAL)
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Number(f64),
    Text(String),
    List(Vec<Value>),
    Object(Properties),
    Secret(Box<Value>),
    Unknown,
}

impl Value {
    /// How many lists, objects and secrets may enclose a value. Protobuf decoders give up soon after.
    pub const MAX_DEPTH: usize = 30;
    /// Doubles hold every integer up to here.
    pub const MAX_EXACT_INTEGER: f64 = 9_007_199_254_740_992.0;

    /// The value inside any outer secret.
    pub fn revealed(&self) -> &Value {
        match self {
            Value::Secret(inner) => inner.revealed(),
            other => other,
        }
    }

    pub fn into_secret(self) -> Value {
        match self {
            Value::Secret(_) => self,
            other => Value::Secret(Box::new(other)),
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self.revealed() {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn integer(&self) -> Option<i64> {
        match self.revealed() {
            Value::Number(number) if number.fract() == 0.0 && number.abs() <= Self::MAX_EXACT_INTEGER => {
                Some(*number as i64)
            }
            _ => None,
        }
    }

    fn children(&self) -> Box<dyn Iterator<Item = &Value> + '_> {
        match self {
            Value::List(items) => Box::new(items.iter()),
            Value::Object(members) => Box::new(members.values()),
            Value::Secret(inner) => Box::new(std::iter::once(&**inner)),
            _ => Box::new(std::iter::empty()),
        }
    }

    /// Whether this value, or any inside it, passes the test.
    pub fn any(&self, test: &dyn Fn(&Value) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }

    pub fn has_secret(&self) -> bool {
        self.any(&|value| matches!(value, Value::Secret(_)))
    }

    pub fn has_unknown(&self) -> bool {
        self.any(&|value| *value == Value::Unknown)
    }

    pub fn depth(&self) -> usize {
        self.children().map(|child| child.depth() + 1).max().unwrap_or(0)
    }

    /// At least as many bytes as it takes in a message.
    pub fn size(&self) -> usize {
        const FRAMING: usize = 20;
        const SECRET_FRAMING: usize = 120;
        let own = match self {
            Value::Text(text) => text.len(),
            Value::Object(members) => members.keys().map(String::len).sum(),
            Value::Secret(_) => SECRET_FRAMING,
            _ => 0,
        };
        FRAMING + own + self.children().map(Value::size).sum::<usize>()
    }

    /// Rebuilds the value from the leaves up.
    pub fn map(self, change: &dyn Fn(Value) -> Value) -> Value {
        change(match self {
            Value::List(items) => Value::List(items.into_iter().map(|item| item.map(change)).collect()),
            Value::Object(members) => {
                Value::Object(members.into_iter().map(|(key, item)| (key, item.map(change))).collect())
            }
            Value::Secret(inner) => Value::Secret(Box::new(inner.map(change))),
            leaf => leaf,
        })
    }

    /// The value with no secret marks.
    pub fn plain(&self) -> Value {
        self.clone().map(&|value| if let Value::Secret(inner) = value { *inner } else { value })
    }

    /// Visits the text of everything that is marked secret.
    pub fn each_secret_text(&self, visit: &mut dyn FnMut(&str)) {
        match self {
            Value::Secret(inner) => inner.each_text(visit),
            other => other.children().for_each(|child| child.each_secret_text(visit)),
        }
    }

    fn each_text(&self, visit: &mut dyn FnMut(&str)) {
        match self {
            Value::Text(text) => visit(text),
            Value::Number(number) => visit(&number.to_string()),
            other => other.children().for_each(|child| child.each_text(visit)),
        }
    }

    /// Whether all that is secret in `other` is secret here too.
    pub fn hides_as_much_as(&self, other: &Value) -> bool {
        match (self, other) {
            (Value::Secret(_), _) => true,
            (Value::List(ours), Value::List(theirs)) if ours.len() == theirs.len() => {
                ours.iter().zip(theirs).all(|(ours, theirs)| ours.hides_as_much_as(theirs))
            }
            (Value::Object(ours), Value::Object(theirs)) => {
                theirs.iter().all(|(key, theirs)| ours.get(key).unwrap_or(&Value::Null).hides_as_much_as(theirs))
            }
            _ => !other.has_secret(),
        }
    }

    /// Marks as secret what `template` marks. If the two differ, a secret may have moved, so all is marked.
    pub fn with_secrets_of(self, template: Option<&Value>) -> Value {
        match template.filter(|template| template.has_secret()) {
            None => self,
            Some(template) if self.plain() == template.plain() && template.hides_as_much_as(&self) => template.clone(),
            Some(_) => self.plain().into_secret(),
        }
    }

    /// `None` while any part is unknown.
    pub fn to_json(&self) -> Option<Json> {
        Some(match self {
            Value::Null => Json::Null,
            Value::Bool(flag) => (*flag).into(),
            Value::Number(number) => self.integer().map_or_else(|| (*number).into(), Json::from),
            Value::Text(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Value::to_json).collect::<Option<_>>()?,
            Value::Object(members) => Json::Object(
                members.iter().map(|(key, item)| Some((key.clone(), item.to_json()?))).collect::<Option<_>>()?,
            ),
            Value::Secret(inner) => inner.to_json()?,
            Value::Unknown => return None,
        })
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::Text(text.to_owned())
    }
}

impl From<Json> for Value {
    fn from(json: Json) -> Self {
        match json {
            Json::Null => Value::Null,
            Json::Bool(flag) => Value::Bool(flag),
            Json::Number(number) => number.as_f64().map_or(Value::Null, Value::Number),
            Json::String(text) => Value::Text(text),
            Json::Array(items) => Value::List(items.into_iter().map(Value::from).collect()),
            Json::Object(members) => Value::Object(members.into_iter().map(|(key, item)| (key, item.into())).collect()),
        }
    }
}
