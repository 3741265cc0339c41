//! What packaging compiles into the plugin.

#[derive(Clone, Copy)]
pub struct Release {
    pub version: &'static str,
    /// A JSON object with the fields of the schema that only a release knows, such as its download URL.
    pub schema_fields: Option<&'static str>,
}
