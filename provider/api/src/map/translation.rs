//! Translates an object's fields between our names and the API's.

use serde_json::Value;

use super::endpoint::Endpoint;
use super::object::Object;
use crate::http::{Reply, put_at, read_time};
use crate::{Error, Result};

const TIMES: [&str; 3] = ["created_at", "updated_at", "timestamp"];

/// The JSON pointer for a field's name in the map. A name with a leading slash is a pointer already.
pub fn pointer_of(name: &str) -> String {
    if name.starts_with('/') { name.to_owned() } else { format!("/{}", name.replace('~', "~0").replace('/', "~1")) }
}

/// Looks up a member of an API object by its name in the map, which may be a JSON pointer.
pub fn member<'a>(theirs: &'a Object, name: &str) -> Option<&'a Value> {
    let Some(path) = name.strip_prefix('/') else { return theirs.get(name) };
    let (first, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
    theirs.get(&first.replace("~1", "/").replace("~0", "~"))?.pointer(rest)
}

impl Endpoint {
    /// Writes our `fields` into a request's `body`. A value that the API has no field for cannot be sent.
    pub fn write_into(&self, mut body: Value, fields: Object) -> Result<Value> {
        for (ours, value) in fields {
            match self.fields.get(&ours).unwrap_or(&ours).as_str() {
                "" if value.is_null() => {}
                "" => {
                    let error = Error::invalid(format!("the map says that the API has no field for {ours}"));
                    return Err(error.hint(self.map_hint(format!("fields.{ours}"))));
                }
                name => put_at(&mut body, &pointer_of(name), value),
            }
        }
        Ok(integral_floats_to_ints(&body))
    }

    pub fn query(&self, filters: &Object) -> Object {
        let parameter = |(name, value): (&String, &Value)| {
            let word = value.as_str().filter(|_| name == "status").and_then(|word| self.words.get(word));
            let name =
                self.filters.get(name).filter(|name| !name.is_empty() && word.is_none_or(|word| !word.is_empty()))?;
            Some((name.clone(), word.map_or_else(|| value.clone(), |word| word.as_str().into())))
        };
        filters.iter().filter_map(parameter).collect()
    }

    /// Translates an API object to our names. Fields that the map does not name are left out.
    pub fn object(&self, theirs: &Object) -> Object {
        let field = |ours: &String| Some((ours.clone(), self.in_our_terms(ours, member(theirs, self.name_of(ours)?)?)));
        let mut object: Object = self.fields.keys().filter(|ours| self.returns(ours)).filter_map(field).collect();
        if let Some(key) = object.get("key").filter(|key| key.is_string()).cloned() {
            object.insert("id".into(), key);
        }
        // If the API has no status for a build or a deployment, it counts as successful as soon as it exists.
        let success = ["healthy", "ready"].into_iter().find(|word| self.words.contains_key(*word));
        if let Some(success) = success.filter(|_| self.name_of("status").is_none()) {
            object.insert("status".into(), success.into());
        }
        object
    }

    fn in_our_terms(&self, field: &str, value: &Value) -> Value {
        let is_word = |word: &&String| {
            field == "status" && value.as_str().is_some_and(|text| !text.is_empty() && text.eq_ignore_ascii_case(word))
        };
        if let Some((ours, _)) = self.words.iter().find(|(_, word)| is_word(word)) {
            return ours.as_str().into();
        }
        match value {
            Value::String(text) if TIMES.contains(&field) && text.parse::<jiff::Timestamp>().is_ok() => value.clone(),
            _ if TIMES.contains(&field) => {
                read_time(value).map_or_else(|| value.clone(), |time| time.to_string().into())
            }
            Value::Number(number) if field == "id" || field.ends_with("_id") => number.to_string().into(),
            _ => integral_floats_to_ints(value),
        }
    }

    /// The object in a reply, under the API's names. `None` if the reply is empty.
    pub fn raw_object_in<'a>(&self, reply: &'a Reply) -> Result<Option<&'a Object>> {
        let object = reply.body.pointer(&self.replies.object).and_then(Value::as_object);
        let has_id = || object.is_some_and(|object| self.object(object).contains_key("id"));
        match (object, &reply.embedded_error) {
            (_, Some(embedded_error)) if !has_id() => Err(embedded_error.clone()),
            (Some(object), _) => Ok(Some(object)),
            _ if reply.body.is_null() => Ok(None),
            _ if reply.body.is_object() => Err(reply
                .odd(format!("has no object at {}", self.replies.object))
                .hint(self.map_hint("replies.object"))),
            _ => Err(reply.odd(format!("({}) is not a JSON object", reply.status))),
        }
    }

    /// The object in a reply, under our names. An empty reply gives an empty object.
    pub fn object_in(&self, reply: &Reply) -> Result<Object> {
        Ok(self.raw_object_in(reply)?.map(|object| self.object(object)).unwrap_or_default())
    }
}

/// Turns whole floats into integers: some APIs return 80 as 80.0, and some accept only 80.
fn integral_floats_to_ints(value: &Value) -> Value {
    match (value, value.as_f64()) {
        (_, Some(number)) if value.is_f64() && number == number as i64 as f64 => (number as i64).into(),
        (Value::Array(items), _) => items.iter().map(integral_floats_to_ints).collect(),
        (Value::Object(members), _) => {
            members.iter().map(|(name, it)| (name.clone(), integral_floats_to_ints(it))).collect()
        }
        _ => value.clone(),
    }
}
