fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=proto");
    let descriptors = protox::compile(["pulumi.proto", "status.proto", "otlp.proto"], ["proto"])?;
    Ok(tonic_prost_build::configure()
        .build_transport(false)
        .codec_path("crate::plugin::buffers::SmallBuffers")
        .compile_fds(descriptors)?)
}
