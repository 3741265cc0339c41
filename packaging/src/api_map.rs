//! The map that `--api-map` compiles into the programs.

use agentcloud_api::ApiMap;

/// The compiler gets it in an environment variable, which Linux limits to 128 KiB.
const LARGEST: usize = 100 * 1024;

/// The file's text, if the programs will take it.
pub fn read(path: &str) -> Result<String, String> {
    let text = ApiMap::read_file(path.as_ref()).map_err(|error| format!("it cannot be read: {error}"))?;
    if text.len() > LARGEST {
        return Err("it is larger than 100 KiB".into());
    }
    ApiMap::with_overrides(&text).map_err(|error| error.message)?;
    Ok(text)
}
