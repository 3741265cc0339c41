//! One property, declared once. The schema, Check, Diff and the reference all follow from it.

use heck::ToLowerCamelCase;

use super::{Id, Properties, Value};
use crate::api::Object;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Text,
    Integer,
    Number,
    TextList,
    AnyObject,
}

/// A Rust type that a field can have.
pub trait FieldType {
    const SHAPE: Shape;
    const REQUIRED: bool = true;
}

macro_rules! field_types {
    ($($rust:ty => $shape:ident),*) => { $(impl FieldType for $rust { const SHAPE: Shape = Shape::$shape; })* };
}
field_types!(String => Text, i64 => Integer, f64 => Number, Vec<String> => TextList, Object => AnyObject);

impl<T: FieldType> FieldType for Option<T> {
    const SHAPE: Shape = T::SHAPE;
    const REQUIRED: bool = false;
}

/// What the ID in a field names.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Resource(&'static str),
    /// A resource of the type that this other property names, if that is among these.
    TypedBy(&'static str, &'static [&'static str]),
    /// Something that is no resource, and so has no canonical ID. The text says what to pass.
    Other(&'static str),
}

/// What is wrong with one input. The reason names the property, and never quotes its value.
#[derive(Debug, PartialEq, Eq)]
pub struct Problem {
    pub property: String,
    pub reason: String,
}

impl Problem {
    pub fn new(property: &str, complaint: impl std::fmt::Display) -> Self {
        Self { property: property.to_owned(), reason: format!("{property} {complaint}") }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    /// As programs spell it.
    pub name: String,
    /// As the API spells it.
    pub wire_name: &'static str,
    pub description: &'static str,
    pub shape: Shape,
    pub required: bool,
    pub replaces: bool,
    /// One of the fields that, together, no two objects share.
    pub identifies: bool,
    pub auto_named: bool,
    /// Becomes part of the Pulumi ID, which is never secret.
    pub in_id: bool,
    pub platform_default: bool,
    pub default: Option<&'static str>,
    pub write_only: bool,
    pub needed_to_create: bool,
    pub choices: &'static [&'static str],
    pub target: Option<Target>,
    pub changes_on_update: bool,
    /// The platform's specification does not name it.
    pub assumed: bool,
}

impl Field {
    pub fn new<T: FieldType>(rust_name: &'static str, description: &'static str) -> Self {
        let wire_name = rust_name.trim_start_matches("r#");
        let name = wire_name.to_lower_camel_case();
        Self { name, wire_name, description, shape: T::SHAPE, required: T::REQUIRED, ..Self::default() }
    }

    pub fn replace(self) -> Self {
        Self { replaces: true, ..self }
    }

    pub fn identity(self) -> Self {
        Self { identifies: true, ..self }
    }

    pub fn auto_name(self) -> Self {
        Self { auto_named: true, ..self.identity() }
    }

    pub fn part_of_id(self) -> Self {
        Self { in_id: true, ..self }
    }

    pub fn platform_default(self) -> Self {
        Self { platform_default: true, ..self }
    }

    pub fn defaults_to(self, default: &'static str) -> Self {
        Self { default: Some(default), ..self }
    }

    pub fn write_only(self) -> Self {
        Self { write_only: true, ..self }
    }

    pub fn needed_to_create(self) -> Self {
        Self { needed_to_create: true, ..self }
    }

    pub fn one_of(self, choices: &'static [&'static str]) -> Self {
        Self { choices, ..self }
    }

    pub fn refers_to(self, id_type: &'static str) -> Self {
        Self { target: Some(Target::Resource(id_type)), ..self }
    }

    pub fn typed_by(self, property: &'static str, id_types: &'static [&'static str]) -> Self {
        Self { target: Some(Target::TypedBy(property, id_types)), ..self }
    }

    pub fn image_version(self) -> Self {
        Self { target: Some(Target::Other("an image version's ID, such as an Image's latestVersionId")), ..self }
    }

    pub fn changes_on_update(self) -> Self {
        Self { changes_on_update: true, ..self }
    }

    pub fn assumed(self) -> Self {
        Self { assumed: true, ..self }
    }

    pub fn own_id(self) -> Self {
        Self { wire_name: "id", ..self }
    }

    /// Whether leaving it out leaves the platform's value alone, rather than clearing it.
    pub fn stands_when_left_out(&self) -> bool {
        self.platform_default || self.needed_to_create
    }

    /// The type of resource that this field names, given its siblings.
    pub fn target_type(&self, siblings: &Properties) -> Option<&'static str> {
        match self.target? {
            Target::Resource(id_type) => Some(id_type),
            Target::TypedBy(property, id_types) => {
                let named = siblings.get(property)?.text()?;
                id_types.iter().copied().find(|id_type| *id_type == named)
            }
            Target::Other(_) => None,
        }
    }

    /// This field's value as the API has it: with no secret marks, and a reference as a bare ID.
    pub fn bare_value(&self, properties: &Properties) -> Option<Value> {
        let value = properties.get(&self.name).filter(|value| *value.revealed() != Value::Null)?;
        let canonical = value.text().and_then(Id::split).filter(|id| Some(id.id_type) == self.target_type(properties));
        Some(canonical.map_or_else(|| value.plain(), |id| id.bare.into()))
    }
}
