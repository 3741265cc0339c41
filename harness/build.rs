//! The harness gets its own gRPC stubs, since it knows the provider only as a binary.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=../provider/protocol/proto");
    let descriptors = protox::compile(["pulumi.proto", "status.proto"], ["../provider/protocol/proto"])?;
    let encoded = protox::prost_reflect::prost::Message::encode_to_vec(&descriptors);
    std::fs::write(std::path::Path::new(&std::env::var("OUT_DIR")?).join("descriptors.bin"), encoded)?;
    Ok(tonic_prost_build::configure().build_transport(false).compile_fds(descriptors)?)
}
