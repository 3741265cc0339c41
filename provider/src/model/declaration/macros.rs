//! The declaration syntax. A flag in brackets is a method of `Field` or `Spec`.

/// A list of fields: `/// Description.` then `name: Type => [flag, flag(argument)],`.
macro_rules! fields {
    ($($(#[doc = $doc:literal])+ $name:ident: $type:ty $(=> [$($flag:ident $(($($argument:expr),*))?),*])?,)*) => {
        vec![$(
            $crate::model::Field::new::<$type>(stringify!($name), concat!($($doc),+).trim_start())
                $($(.$flag($($($argument),*)?))*)?
        ),*]
    };
}

/// Declares a resource: a struct of its inputs, a struct `Outputs`, and the `Spec` of both.
macro_rules! resource {
    (
        $(#[doc = $doc:literal])+
        $resource:ident {
            id_type: $id_type:literal, collection: $collection:expr
            $(, id_output: $id_output:ident $(=> [$id_flag:ident])?)?
        } $(=> [$($flag:ident $(($argument:expr))?),*])?
        inputs { $($(#[doc = $input_doc:literal])+ $input:ident: $input_type:ty $(=> $input_flags:tt)?,)* }
        outputs { $($(#[doc = $output_doc:literal])+ $output:ident: $output_type:ty $(=> $output_flags:tt)?,)* }
    ) => {
        $(#[doc = $doc])+
        #[derive(Clone, serde::Serialize, serde::Deserialize)]
        pub struct $resource { $(pub $input: $input_type,)* }

        #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
        pub struct Outputs { $(pub $output: $output_type,)* }

        impl $crate::model::Declared for $resource {
            type Outputs = Outputs;

            fn spec() -> &'static $crate::model::Spec {
                static SPEC: std::sync::LazyLock<$crate::model::Spec> = std::sync::LazyLock::new(|| {
                    $crate::model::Spec {
                        name: stringify!($resource),
                        description: concat!($($doc),+).trim_start(),
                        id_type: $id_type,
                        collection: $collection,
                        inputs: $crate::model::fields! { $($(#[doc = $input_doc])+ $input: $input_type $(=> $input_flags)?,)* },
                        outputs: $crate::model::fields! {
                            $(#[doc = " The platform's own ID for it."] $id_output: String => [own_id $(, $id_flag)?],)?
                            $($(#[doc = $output_doc])+ $output: $output_type $(=> $output_flags)?,)*
                        },
                        ..Default::default()
                    } $($(.$flag($($argument)?))*)?
                });
                &SPEC
            }
        }
    };
}

pub(crate) use {fields, resource};
