//! Applies `ignoreChanges` to paths inside a property. On a refresh the engine leaves those to the provider.

use crate::model::{Properties, Value};

const ANY: &str = "*";

/// Puts the old value back at each of the paths.
pub fn restore(inputs: &mut Properties, old_inputs: &Properties, paths: &[String]) {
    for path in paths.iter().filter_map(|path| parse(path)) {
        if let [property, below @ ..] = &path[..]
            && let (Some(new), Some(old)) = (inputs.get_mut(property), old_inputs.get(property))
            && !below.is_empty()
        {
            restore_at(new, old, below);
        }
    }
}

pub fn names_part_of(property: &str, paths: &[String]) -> bool {
    paths.iter().filter_map(|path| parse(path)).any(|path| path.len() > 1 && path[0] == property)
}

fn restore_at(new: &mut Value, old: &Value, path: &[String]) {
    let [step, below @ ..] = path else { return *new = old.clone() };
    match (new, old.revealed()) {
        (Value::Secret(new), _) => restore_at(new, old, path),
        // What comes out of a secret must not become plain.
        (new, _) if matches!(old, Value::Secret(_)) => {
            restore_at(new, old.revealed(), path);
            *new = new.clone().into_secret();
        }
        (Value::List(new), Value::List(old)) => {
            for (index, (new, old)) in new.iter_mut().zip(old).enumerate() {
                if step == ANY || *step == index.to_string() {
                    restore_at(new, old, below);
                }
            }
        }
        (Value::Object(new), Value::Object(old)) => {
            let is_named = |key: &String| step == ANY || step == key;
            new.retain(|key, _| !below.is_empty() || !is_named(key) || old.contains_key(key));
            for (key, old) in old.iter().filter(|(key, _)| is_named(key)) {
                match new.get_mut(key) {
                    Some(new) => restore_at(new, old, below),
                    None if below.is_empty() => drop(new.insert(key.clone(), old.clone())),
                    None => {}
                }
            }
        }
        _ => {}
    }
}

/// Reads `a.b`, `a[0]` and `a["b.c"]`.
fn parse(mut path: &str) -> Option<Vec<String>> {
    let mut steps = Vec::new();
    while !path.is_empty() {
        let (step, rest) = if path.starts_with("[\"") {
            let mut quoted = serde_json::Deserializer::from_str(&path[1..]).into_iter::<String>();
            (quoted.next()?.ok()?, path[1 + quoted.byte_offset()..].strip_prefix(']')?)
        } else if let Some(index) = path.strip_prefix('[') {
            index.split_once(']').map(|(index, rest)| (index.to_owned(), rest))?
        } else {
            let (name, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
            (name.to_owned(), rest)
        };
        steps.push(step);
        path = rest.strip_prefix('.').unwrap_or(rest);
    }
    Some(steps)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_what_the_path_names_goes_back() {
        let old = json!({"title": "old", "a.b": 1, "list": [{"x": 1}, {"x": 2}]});
        let new = json!({"title": "new", "extra": true, "list": [{"x": 3}, {"x": 4}]});
        for (path, expected) in [
            ("p.title", json!({"title": "old", "extra": true, "list": [{"x": 3}, {"x": 4}]})),
            ("p.extra", json!({"title": "new", "list": [{"x": 3}, {"x": 4}]})),
            (r#"p["a.b"]"#, json!({"title": "new", "extra": true, "a.b": 1, "list": [{"x": 3}, {"x": 4}]})),
            ("p.list[1].x", json!({"title": "new", "extra": true, "list": [{"x": 3}, {"x": 2}]})),
            ("p.list[*].x", json!({"title": "new", "extra": true, "list": [{"x": 1}, {"x": 2}]})),
            ("p.*", old.clone()),
            ("p.title.deeper", new.clone()),
            (r#"p["a.b"].deeper"#, new.clone()),
            ("p[", new.clone()),
        ] {
            let mut inputs = Properties::from([("p".into(), new.clone().into())]);
            restore(&mut inputs, &[("p".into(), old.clone().into())].into(), &[path.into()]);
            assert_eq!(inputs["p"], expected.into(), "{path}");
        }
    }

    #[test]
    fn a_part_of_a_secret_stays_secret() {
        let mut inputs = Properties::from([("p".into(), json!({"a": "new"}).into())]);
        let old = Value::from(json!({"a": "old"})).into_secret();
        restore(&mut inputs, &[("p".into(), old.clone())].into(), &["p.a".into()]);
        assert_eq!(inputs["p"], old);
    }
}
