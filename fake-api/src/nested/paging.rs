//! The three ways in which the dialect `nested` pages its lists.

use crate::listing::SKIP;
use crate::refusal::{Refusal, Result};

pub const LARGEST_PAGE: usize = 50;

#[derive(Clone, Copy, PartialEq)]
pub enum Paging {
    /// By `page`, from 1.
    Numbered,
    /// By the `Link` header, whose target has the parameter `from`.
    Link,
    /// By `after`, which takes the number at `/next`.
    Cursor,
}

/// The assumed API's parameters for these. No page is longer than `page_size`.
pub fn assumed_query(paging: Paging, given: &[(String, String)], page_size: usize) -> Result<Vec<(String, String)>> {
    let number = |name: &str, most: usize, value: &str| {
        let number = value.parse().ok().filter(|number| (1..=most).contains(number));
        number.ok_or_else(|| Refusal::invalid(format!("{name} must be from 1 to {most}")))
    };
    let limit = given.iter().find(|(name, _)| name == "per_page");
    let limit = limit.map_or(Ok(LARGEST_PAGE), |(name, value)| number(name, LARGEST_PAGE, value))?;
    let mut query = vec![("limit".to_owned(), limit.to_string())];
    for (name, value) in given.iter().filter(|(name, _)| name != "per_page") {
        let position = || number(name, u32::MAX as usize, value);
        query.push(match (name.as_str(), paging) {
            ("page", Paging::Numbered) => {
                ("cursor".into(), format!("{SKIP}{}", (position()? - 1) * limit.min(page_size)))
            }
            ("from", Paging::Link) => ("cursor".into(), value.clone()),
            ("after", Paging::Cursor) => ("cursor".into(), format!("{:x}", position()?)),
            ("page" | "from" | "after" | "cursor" | "limit", _) => {
                return Err(Refusal::invalid(format!("there is no parameter {name}")));
            }
            _ => (name.clone(), value.clone()),
        });
    }
    Ok(query)
}

/// The `Link` header that leads from the request with this path and query to the page at `cursor`.
pub fn link(path: &str, query: &[(String, String)], cursor: &str) -> String {
    let kept = query.iter().filter(|(name, _)| name != "from").map(|(name, value)| (name.as_str(), value.as_str()));
    let query = serde_urlencoded::to_string(kept.chain([("from", cursor)]).collect::<Vec<_>>());
    format!("<{path}?{}>; rel=\"next\"", query.expect("pairs of text can be encoded"))
}
