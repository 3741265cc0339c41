//! Keeps secrets out of text that users see.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::route::encode;

const LONGEST_QUOTE: usize = 2000;
const MASK: &str = "[secret]";
/// The API may echo only part of a secret, so any run of this many of its bytes is masked.
const FRAGMENT: usize = 8;
/// A shorter secret is not masked in our own messages, where it would match ordinary words.
const SHORTEST_IN_OWN_TEXT: usize = 4;
/// Secrets up to this length have their fragments indexed, so that `quote` does not slow down as secrets are added.
const LONGEST_INDEXED: usize = 512;

/// The secrets that this process has seen.
#[derive(Default)]
struct Known {
    fragments: HashSet<[u8; FRAGMENT]>,
    /// Secrets that are too short to have a fragment, or too long to be indexed.
    others: HashSet<String>,
    /// The secrets that `fragments` has the parts of.
    indexed: HashSet<String>,
    /// The credentials added so far. Every request adds its credential, and this avoids indexing it again.
    credentials: HashSet<String>,
}

impl Known {
    fn add(&mut self, secret: &str) {
        if (FRAGMENT..=LONGEST_INDEXED).contains(&secret.len()) {
            self.fragments.extend(secret.as_bytes().array_windows());
            self.indexed.insert(secret.to_owned());
        } else if !self.others.contains(secret) {
            self.others.insert(secret.to_owned());
        }
    }
}

/// The secrets to mask: those of one call, and those that the whole process has seen.
#[derive(Clone, Default)]
pub struct Secrets {
    own: Arc<Vec<String>>,
    /// The API may echo one resource's secret about another, as in the reason why a deployment failed.
    shared: Arc<Mutex<Known>>,
}

/// The secret as it is, JSON-escaped, percent-encoded and in Base64.
fn spellings(secret: &str) -> [String; 4] {
    let quoted = serde_json::Value::from(secret).to_string();
    [secret.to_owned(), quoted[1..quoted.len() - 1].to_owned(), encode(secret), BASE64_STANDARD.encode(secret)]
}

impl Secrets {
    pub fn add(&mut self, secret: &str) {
        for spelling in spellings(secret) {
            if !spelling.is_empty() && !self.own.contains(&spelling) {
                Arc::make_mut(&mut self.own).push(spelling);
            }
        }
    }

    /// Shares these secrets with the process's other calls, and gives access to theirs.
    pub fn joined_to(&self, process: &Secrets) -> Self {
        // Short secrets, such as a port, are not shared: they would mask parts of every other resource's errors.
        self.own.iter().filter(|secret| secret.len() >= FRAGMENT).for_each(|secret| process.shared().add(secret));
        Self { own: self.own.clone(), shared: process.shared.clone() }
    }

    /// Tells the process's other calls about text that has turned out to be secret.
    pub fn share(&self, secret: &str) {
        if secret.len() >= FRAGMENT {
            self.shared().add(secret);
        }
    }

    pub(crate) fn add_credential(&self, credential: &str) {
        let mut shared = self.shared();
        if credential.len() >= SHORTEST_IN_OWN_TEXT && shared.credentials.insert(credential.to_owned()) {
            spellings(credential).iter().for_each(|spelling| shared.add(spelling));
        }
    }

    fn shared(&self) -> MutexGuard<'_, Known> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the text holds a whole secret, of this call or of another.
    pub fn occur_in(&self, text: &str) -> bool {
        let shared = self.shared();
        let own = self.own.iter().filter(|secret| secret.len() >= SHORTEST_IN_OWN_TEXT);
        own.chain(&shared.indexed).chain(&shared.others).any(|secret| text.contains(secret))
    }

    /// Masks this call's whole secrets in text that we wrote.
    pub fn scrub(&self, text: &str) -> String {
        let secrets = self.own.iter().filter(|secret| secret.len() >= SHORTEST_IN_OWN_TEXT);
        mask(text, secrets.flat_map(|secret| occurrences(text, secret)))
    }

    /// Makes text from the API safe to show: truncates it, masks secrets and their fragments, and drops control codes.
    pub fn quote(&self, text: &str) -> String {
        let text = &text[..text.floor_char_boundary(LONGEST_QUOTE)];
        let shared = self.shared();
        let secrets = || self.own.iter().chain(&shared.others);
        // The text is short and a secret may be huge, so it is the text's fragments that are kept in a set.
        let mut harmless: HashSet<&[u8]> = text.as_bytes().windows(FRAGMENT).collect();
        harmless.retain(|window| !shared.fragments.contains(*window));
        secrets().flat_map(|secret| secret.as_bytes().windows(FRAGMENT)).for_each(|part| _ = harmless.remove(part));
        let windows = text.as_bytes().windows(FRAGMENT).enumerate();
        let partial = windows.filter(|(_, window)| !harmless.contains(window)).map(|(at, _)| at..at + FRAGMENT);
        mask(text, partial.chain(secrets().flat_map(|secret| occurrences(text, secret)))).replace(char::is_control, " ")
    }
}

fn occurrences(text: &str, secret: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    text.match_indices(secret).map(|(at, found)| at..at + found.len())
}

fn mask(text: &str, ranges: impl Iterator<Item = std::ops::Range<usize>>) -> String {
    let mut ranges = ranges.peekable();
    if ranges.peek().is_none() {
        return text.to_owned();
    }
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
        let text = r#"a "b", a \"b\", a%20%22b%22, YSAiYiI=."#;
        assert_eq!(knowing("a \"b\"").scrub(text), "[secret], [secret], [secret], [secret].");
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
