//! One property, declared once. The schema, Check, Diff and the reference all follow from it.

use agentcloud_api::{Error, Object, Result};
pub use agentcloud_protocol::is_internal;
use heck::ToLowerCamelCase;
use sha2::{Digest, Sha256};

use super::equality::Equality;
use crate::model::{Id, Properties, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Text,
    Integer,
    Number,
    TextList,
    AnyObject,
}

impl Shape {
    pub fn name(self) -> &'static str {
        match self {
            Self::Text => "a string",
            Self::Integer => "an integer",
            Self::Number => "a number",
            Self::TextList => "a list of strings",
            Self::AnyObject => "an object",
        }
    }
}

/// A Rust type that a field can have.
pub trait FieldType {
    const SHAPE: Shape;
    const LEFT_OUT: LeftOut = LeftOut::Refused;
}

macro_rules! field_types {
    ($($rust:ty => $shape:ident),*) => { $(impl FieldType for $rust { const SHAPE: Shape = Shape::$shape; })* };
}
field_types!(String => Text, i64 => Integer, f64 => Number, Vec<String> => TextList, Object => AnyObject);

impl<T: FieldType> FieldType for Option<T> {
    const SHAPE: Shape = T::SHAPE;
    const LEFT_OUT: LeftOut = LeftOut::Cleared;
}

/// What kind of object a reference field's ID points to.
#[derive(Clone, Copy, Debug)]
pub enum Target {
    Resource(&'static str),
    /// A resource whose type is the value of the named property, if that value is one of the listed types.
    TypedBy(&'static str, &'static [&'static str]),
    /// An image version. It is not a resource, and so has no canonical ID.
    ImageVersion,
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

/// What it means when a value is left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftOut {
    Refused,
    /// There is no value, and one that was there is cleared.
    Cleared,
    /// The platform keeps its current value, or chooses a default.
    PlatformDefault,
    /// The value is required for a create. After that, the platform keeps its current value.
    NeededToCreate,
    Default(&'static str),
    /// A name is generated from the resource's logical name.
    Generated,
}

/// What changing an input does to the object, or what an update does to an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    InPlace,
    /// An input whose change replaces the object.
    Replaces,
    /// An output that every update changes.
    ChangesOnUpdate,
}

/// A field's part in telling one object from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// One of the inputs that, together, no two objects share.
    Identifies,
    /// An identifying input that also becomes part of the Pulumi ID, and so cannot be secret.
    PartOfId,
    /// The output that holds the API's own ID.
    OwnId,
}

/// Whether the API takes and returns a field's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ApiAccess {
    /// The API returns it.
    Readable,
    /// A secret that the API takes and never returns.
    WriteOnly,
    /// The value is kept only in Pulumi's state. The API never sees it.
    Local,
}

/// Which values of its shape a field takes.
#[derive(Clone, Copy, Debug)]
pub enum Values {
    Any,
    OneOf(&'static [&'static str]),
    Reference(Target),
}

#[derive(Clone, Debug)]
pub struct Field {
    /// The property's name in Pulumi programs.
    pub name: String,
    /// Our snake_case name for the field. The API map turns it into the API's name.
    pub key: &'static str,
    pub description: &'static str,
    pub shape: Shape,
    pub values: Values,
    pub left_out: LeftOut,
    pub effect: Effect,
    pub role: Role,
    pub api_access: ApiAccess,
    pub equality: Equality,
    /// The API may leave the field out of replies, or return it in another form.
    pub is_unreliable_in_replies: bool,
    /// An output that is taken from another object, and so may show one of that object's secrets.
    pub is_from_other_object: bool,
    /// The field is our assumption: the platform's specification does not name it.
    pub assumed: bool,
}

impl Field {
    pub fn new<T: FieldType>(rust_name: &'static str, description: &'static str) -> Self {
        let key = rust_name.trim_start_matches("r#");
        Self {
            name: key.to_lower_camel_case(),
            key,
            description,
            shape: T::SHAPE,
            values: Values::Any,
            left_out: T::LEFT_OUT,
            effect: Effect::InPlace,
            role: Role::Plain,
            api_access: ApiAccess::Readable,
            equality: Equality::Exact,
            is_unreliable_in_replies: false,
            is_from_other_object: false,
            assumed: false,
        }
    }

    pub fn replace(self) -> Self {
        Self { effect: Effect::Replaces, ..self }
    }

    pub fn changes_on_update(self) -> Self {
        Self { effect: Effect::ChangesOnUpdate, ..self }
    }

    pub fn identity(self) -> Self {
        Self { role: Role::Identifies, ..self }
    }

    pub fn part_of_id(self) -> Self {
        Self { role: Role::PartOfId, ..self }
    }

    pub fn own_id(self) -> Self {
        Self { role: Role::OwnId, key: "id", ..self }
    }

    pub fn auto_name(self) -> Self {
        Self { left_out: LeftOut::Generated, ..self.identity().any_case() }
    }

    pub fn platform_default(self) -> Self {
        Self { left_out: LeftOut::PlatformDefault, ..self }
    }

    pub fn defaults_to(self, default: &'static str) -> Self {
        Self { left_out: LeftOut::Default(default), ..self }
    }

    pub fn needed_to_create(self) -> Self {
        Self { left_out: LeftOut::NeededToCreate, ..self }
    }

    pub fn write_only(self) -> Self {
        Self { api_access: ApiAccess::WriteOnly, ..self }
    }

    pub fn local(self) -> Self {
        Self { api_access: ApiAccess::Local, ..self }
    }

    pub fn any_case(self) -> Self {
        Self { equality: Equality::Name, ..self }
    }

    pub fn path(self) -> Self {
        Self { equality: Equality::Path, ..self }
    }

    pub fn image_reference(self) -> Self {
        Self { equality: Equality::ImageReference, ..self }
    }

    pub fn json_schema(self) -> Self {
        Self { equality: Equality::JsonSchema, ..self }
    }

    pub fn taken_from_other_object(self) -> Self {
        Self { is_from_other_object: true, ..self }
    }

    pub fn unreliable_in_replies(self) -> Self {
        Self { is_unreliable_in_replies: true, ..self }
    }

    pub fn one_of(self, choices: &'static [&'static str]) -> Self {
        Self { values: Values::OneOf(choices), ..self.any_case() }
    }

    pub fn refers_to(self, id_type: &'static str) -> Self {
        Self { values: Values::Reference(Target::Resource(id_type)), ..self }
    }

    pub fn typed_by(self, property: &'static str, id_types: &'static [&'static str]) -> Self {
        Self { values: Values::Reference(Target::TypedBy(property, id_types)), ..self }
    }

    pub fn image_version(self) -> Self {
        Self { values: Values::Reference(Target::ImageVersion), ..self }
    }

    pub fn assumed(self) -> Self {
        Self { assumed: true, ..self }
    }

    pub fn replaces(&self) -> bool {
        self.effect == Effect::Replaces
    }

    pub fn changes_with_every_update(&self) -> bool {
        self.effect == Effect::ChangesOnUpdate
    }

    pub fn identifies(&self) -> bool {
        matches!(self.role, Role::Identifies | Role::PartOfId)
    }

    pub fn is_readable(&self) -> bool {
        self.api_access == ApiAccess::Readable
    }

    pub fn is_confirmed_by_reads(&self) -> bool {
        self.is_readable() && !self.is_unreliable_in_replies
    }

    pub fn is_write_only(&self) -> bool {
        self.api_access == ApiAccess::WriteOnly
    }

    /// Whether the field is always present in checked inputs and in state.
    pub fn is_always_set(&self) -> bool {
        matches!(self.left_out, LeftOut::Refused | LeftOut::Default(_) | LeftOut::Generated)
    }

    /// Whether leaving it out leaves the platform's value alone, rather than clearing it.
    pub fn stands_when_left_out(&self) -> bool {
        matches!(self.left_out, LeftOut::PlatformDefault | LeftOut::NeededToCreate)
    }

    pub fn target(&self) -> Option<Target> {
        if let Values::Reference(target) = self.values { Some(target) } else { None }
    }

    /// The type of resource that this field names, given its siblings.
    pub fn target_type(&self, siblings: &Properties) -> Option<&'static str> {
        match self.target()? {
            Target::Resource(id_type) => Some(id_type),
            Target::TypedBy(property, id_types) => {
                let named = siblings.get(property)?.text()?;
                id_types.iter().copied().find(|id_type| *id_type == named)
            }
            Target::ImageVersion => None,
        }
    }

    /// This field's value as the API has it: with no secret marks, and a reference as a bare ID.
    pub fn bare_value(&self, properties: &Properties) -> Option<Value> {
        let value = properties.get(&self.name).filter(|value| *value.revealed() != Value::Null)?;
        let canonical = value.text().and_then(Id::split).filter(|id| Some(id.id_type) == self.target_type(properties));
        Some(canonical.map_or_else(|| value.plain(), |id| id.bare.into()))
    }

    /// The same, with null for a value that is not set.
    pub fn value_in(&self, properties: &Properties) -> Value {
        self.bare_value(properties).unwrap_or(Value::Null)
    }

    /// The values of these fields as an API object, under their keys.
    pub fn to_wire<'a>(fields: impl IntoIterator<Item = &'a Self>, properties: &Properties) -> Result<Object> {
        let convert = |field: &Self| {
            let json = field.bare_value(properties)?.to_json();
            let unknown =
                || Error::invalid(format!("{} is not known yet, or holds a preview's placeholder ID", field.name));
            Some(json.map(|json| (field.key.to_owned(), json)).ok_or_else(unknown))
        };
        fields.into_iter().filter_map(convert).collect()
    }
}

/// A short hash, which can name a file or stand for a value without revealing text that may be secret.
pub fn digest(text: impl AsRef<[u8]>) -> String {
    hex::encode(&Sha256::digest(text)[..16])
}

/// A digest of these fields' values as the API has them.
pub fn digest_of<'a>(fields: impl IntoIterator<Item = &'a Field>, properties: &Properties) -> String {
    let values: serde_json::Value = fields.into_iter().map(|field| field.bare_value(properties)?.to_json()).collect();
    digest(values.to_string())
}
