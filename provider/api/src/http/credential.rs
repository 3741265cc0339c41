//! Reads a token or a cookie as people paste and save it. No error shows the content.

use std::io::Read;
use std::path::Path;

use secrecy::SecretString;

const FILE_LIMIT: usize = 64 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Bearer,
    Cookie,
}

/// What is wrong, worded to follow the name of the variable or file.
type Problem = String;

pub fn read_file(path: &Path, form: Form) -> Result<SecretString, Problem> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(FILE_LIMIT as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| format!("cannot be read: {error}"))?;
    if bytes.len() > FILE_LIMIT {
        return Err("is larger than 64 KiB".into());
    }
    // A byte-order mark overrides the encoding.
    parse(&encoding_rs::UTF_8.decode(&bytes).0, form)
}

pub fn parse(text: &str, form: Form) -> Result<SecretString, Problem> {
    // Editors and web pages leave byte-order marks and zero-width spaces at the ends.
    let line = text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'));
    if line.contains(['\n', '\r']) {
        return Err("holds more than one line".into());
    }
    let line = without_label(line, "authorization:").unwrap_or(line);
    let (found, value) = match (without_label(line, "bearer "), without_label(line, "cookie:")) {
        (Some(value), _) => (Form::Bearer, value),
        (_, Some(value)) => (Form::Cookie, value),
        _ => (if is_cookie(line) { Form::Cookie } else { Form::Bearer }, line),
    };
    let problem = match form {
        _ if value.is_empty() || value.eq_ignore_ascii_case("bearer") => "is empty",
        _ if line.strip_prefix("export ").unwrap_or(line).starts_with("AC_") && is_cookie(line) => {
            "holds a variable's assignment; it is to hold the token or the cookie alone, with no AC_…= in front"
        }
        Form::Bearer if found == Form::Cookie || is_cookie(value) => {
            "holds a cookie (name=value), not a bearer token; a cookie goes in AC_SESSION_COOKIE or AC_SESSION_FILE"
        }
        Form::Cookie if found == Form::Bearer || !is_cookie(value) => {
            "holds a bearer token, not a cookie (name=value); a token goes in AC_TOKEN or AC_TOKEN_FILE"
        }
        _ if value.starts_with(['"', '\'']) => "starts with a quotation mark; save the credential without quotes",
        _ if !value.bytes().all(|byte| byte.is_ascii_graphic() || (byte == b' ' && form == Form::Cookie)) => {
            "holds a character that no credential has"
        }
        _ => return Ok(value.into()),
    };
    Err(problem.into())
}

fn without_label<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(label.len())?;
    start.eq_ignore_ascii_case(label).then(|| rest.trim_start())
}

/// Whether the text has the form `name=value`. The `=` padding at the end of a token does not count.
fn is_cookie(text: &str) -> bool {
    text.trim_end_matches('=').contains('=')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use secrecy::ExposeSecret;

    use super::*;

    fn read(bytes: &[u8], form: Form) -> Result<String, Problem> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        read_file(file.path(), form).map(|secret| secret.expose_secret().to_owned())
    }

    fn saved(text: &str, mark: bool, encoding: u8) -> Vec<u8> {
        // UTF-16 is recognised only by its byte-order mark.
        let text = if mark || encoding > 0 { format!("\u{feff}{text}") } else { text.to_owned() };
        match encoding {
            0 => text.into_bytes(),
            1 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }

    const SPACE: &str = "[ \t\r\n]{0,4}";

    proptest! {
        #[test]
        fn a_token_survives_any_way_of_saving_it(
            token in "[A-Za-z0-9._~+/-]{8,40}={0,2}", label in "(Bearer |bearer  |Authorization: Bearer )?",
            before in SPACE, after in SPACE, mark: bool, encoding in 0..3u8,
        ) {
            let bytes = saved(&format!("{before}{label}{token}{after}"), mark, encoding);
            prop_assert_eq!(read(&bytes, Form::Bearer), Ok(token));
            prop_assert!(read(&bytes, Form::Cookie).unwrap_err().contains("holds a bearer token"));
        }

        #[test]
        fn a_cookie_survives_any_way_of_saving_it(
            cookie in "[a-z_]{1,9}=[A-Za-z0-9.%-]{8,40}={0,2}(; b=c)?", label in "(Cookie: |cookie:)?",
            before in SPACE, after in SPACE, mark: bool, encoding in 0..3u8,
        ) {
            let bytes = saved(&format!("{before}{label}{cookie}{after}"), mark, encoding);
            prop_assert_eq!(read(&bytes, Form::Cookie), Ok(cookie));
            prop_assert!(read(&bytes, Form::Bearer).unwrap_err().contains("holds a cookie"));
        }

        #[test]
        fn any_bytes_give_a_valid_header_or_an_error_that_hides_them(before: Vec<u8>, after: Vec<u8>, cookie: bool) {
            let bytes = [&before[..], b"canary-canary", &after[..]].concat();
            match read(&bytes, if cookie { Form::Cookie } else { Form::Bearer }) {
                Ok(value) => prop_assert!(reqwest::header::HeaderValue::from_str(&value).is_ok()),
                Err(problem) => prop_assert!(!problem.contains("canary")),
            }
        }
    }

    #[test]
    fn the_limit_is_64_kib() {
        assert!(read(&[b'a'; 65_536], Form::Bearer).is_ok());
        assert_eq!(read(&[b'a'; 65_537], Form::Bearer).unwrap_err(), "is larger than 64 KiB");
    }

    #[test]
    fn says_what_is_wrong() {
        for (content, problem) in [
            ("\n", "is empty"),
            ("Bearer \n", "is empty"),
            ("one\ntwo\n", "holds more than one line"),
            ("two words", "holds a character that no credential has"),
            ("\"token\"", "starts with a quotation mark; save the credential without quotes"),
        ] {
            assert_eq!(read(content.as_bytes(), Form::Bearer).unwrap_err(), problem);
        }
    }
}
