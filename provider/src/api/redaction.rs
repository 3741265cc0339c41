//! Keeps secrets out of text that users see.

use std::collections::HashSet;

use super::route::encode;

const LONGEST_QUOTE: usize = 2000;
const MASK: &str = "[secret]";
/// An echo may be cut short or quoted in part. A run of this many bytes counts as the secret.
const FRAGMENT: usize = 8;
/// Anything shorter would match all over our own words.
const SHORTEST_IN_OWN_TEXT: usize = 4;

#[derive(Clone, Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    /// Remembers a secret as it is, and as JSON and a URL would spell it.
    pub fn add(&mut self, secret: &str) {
        let quoted = serde_json::Value::from(secret).to_string();
        for spelling in [secret, &quoted[1..quoted.len() - 1], &encode(secret)] {
            if !spelling.is_empty() && !self.0.iter().any(|known| known == spelling) {
                self.0.push(spelling.to_owned());
            }
        }
    }

    /// Masks whole secrets in text that we wrote.
    pub fn scrub(&self, text: &str) -> String {
        let secrets = self.0.iter().filter(|secret| secret.len() >= SHORTEST_IN_OWN_TEXT);
        mask(text, secrets.flat_map(|secret| occurrences(text, secret)))
    }

    /// Makes the API's words safe to show: no secret of any length, no fragment of one, no terminal controls.
    pub fn quote(&self, text: &str) -> String {
        let text = &text[..text.floor_char_boundary(LONGEST_QUOTE)];
        let fragments: HashSet<&[u8]> = self.0.iter().flat_map(|secret| secret.as_bytes().windows(FRAGMENT)).collect();
        let windows = text.as_bytes().windows(FRAGMENT).enumerate();
        let partial = windows.filter(|(_, window)| fragments.contains(window)).map(|(at, _)| at..at + FRAGMENT);
        mask(text, partial.chain(self.0.iter().flat_map(|secret| occurrences(text, secret))))
            .replace(char::is_control, " ")
    }
}

fn occurrences(text: &str, secret: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    text.match_indices(secret).map(|(at, found)| at..at + found.len())
}

fn mask(text: &str, ranges: impl Iterator<Item = std::ops::Range<usize>>) -> String {
    let mut hidden = vec![false; text.len()];
    ranges.for_each(|range| hidden[range].fill(true));
    let mut masked = String::with_capacity(text.len());
    let mut hiding = false;
    for (at, character) in text.char_indices() {
        match (hidden[at], hiding) {
            (false, _) => masked.push(character),
            (true, false) => masked.push_str(MASK),
            (true, true) => {}
        }
        hiding = hidden[at];
    }
    masked
}

#[cfg(test)]
mod tests {
    use super::*;

    fn knowing(secret: &str) -> Secrets {
        let mut secrets = Secrets::default();
        secrets.add(secret);
        secrets
    }

    #[test]
    fn masks_every_spelling() {
        assert_eq!(knowing("a \"b\"").scrub(r#"a "b", a \"b\", a%20%22b%22."#), "[secret], [secret], [secret].");
    }

    #[test]
    fn masks_an_echo_that_was_cut_short() {
        assert_eq!(knowing("xoxb-1234-5678-90").quote("bad token xoxb-1234-…"), "bad token [secret]…");
    }

    #[test]
    fn masks_a_short_secret_only_in_the_apis_words() {
        assert_eq!(knowing("409").scrub("answered 409"), "answered 409");
        assert_eq!(knowing("409").quote("pin 409 is weak"), "pin [secret] is weak");
    }
}
