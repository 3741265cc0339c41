//! Compares our `.proto` files with the descriptors that Pulumi publishes.

use std::collections::BTreeSet;

use anyhow::Result;
use prost::Message;
use prost_types::{DescriptorProto, EnumDescriptorProto, FileDescriptorSet};

const OURS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

fn add_types(facts: &mut BTreeSet<String>, scope: &str, messages: &[DescriptorProto], enums: &[EnumDescriptorProto]) {
    for found in enums {
        let name = format!("{scope}.{}", found.name());
        facts.extend(found.value.iter().map(|value| format!("{name}.{} = {}", value.name(), value.number())));
    }
    for message in messages {
        let name = format!("{scope}.{}", message.name());
        for field in &message.field {
            let kind = format!("{:?} {:?} {}", field.label(), field.r#type(), field.type_name());
            facts.insert(format!("{name}.{} = {}: {kind}", field.name(), field.number()));
        }
        add_types(facts, &name, &message.nested_type, &message.enum_type);
    }
}

/// Every field, enum value and method, each as one line.
fn facts(descriptors: &[u8]) -> Result<BTreeSet<String>> {
    let mut facts = BTreeSet::new();
    for file in FileDescriptorSet::decode(descriptors)?.file {
        add_types(&mut facts, file.package(), &file.message_type, &file.enum_type);
        for service in &file.service {
            facts.extend(service.method.iter().map(|method| {
                let signature = (method.input_type(), method.output_type(), method.server_streaming());
                format!("{}.{}/{} {signature:?}", file.package(), service.name(), method.name())
            }));
        }
    }
    Ok(facts)
}

/// What we declare and Pulumi does not.
pub fn protocol_differences(published: &[u8]) -> Result<Vec<String>> {
    let ours = facts(OURS)?;
    anyhow::ensure!(
        ours.iter().any(|fact| fact.starts_with("pulumirpc.CheckRequest.urn")),
        "our descriptors are empty"
    );
    Ok(ours.difference(&facts(published)?).cloned().collect())
}
