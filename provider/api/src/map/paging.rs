//! How an API splits a list into pages.

use serde::Deserialize;

/// The map's entries for paging. Most are the names of a list's query parameters.
#[derive(Clone, Default, PartialEq, Deserialize)]
pub struct Paging {
    pub link: bool,
    pub page: String,
    pub offset: String,
    pub cursor: String,
    pub limit: String,
    pub page_size: usize,
}

/// How the next page is asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PagingStyle {
    /// By the URL in the `Link` header.
    Link,
    Number,
    Offset,
    Cursor,
    /// The list is not paged.
    Whole,
}

impl Paging {
    /// A collection inherits the general entries, so several styles may be set. The first of them counts.
    pub fn style(&self) -> PagingStyle {
        if self.link {
            PagingStyle::Link
        } else if !self.page.is_empty() {
            PagingStyle::Number
        } else if !self.offset.is_empty() {
            PagingStyle::Offset
        } else if !self.cursor.is_empty() {
            PagingStyle::Cursor
        } else {
            PagingStyle::Whole
        }
    }

    /// The query parameter that picks a page, or `""` if the style has none.
    pub fn parameter(&self) -> &str {
        match self.style() {
            PagingStyle::Number => &self.page,
            PagingStyle::Offset => &self.offset,
            PagingStyle::Cursor => &self.cursor,
            PagingStyle::Link | PagingStyle::Whole => "",
        }
    }

    /// A list that is not paged gets no limit, which would only truncate it.
    pub fn sends_limit(&self) -> bool {
        !self.limit.is_empty() && self.style() != PagingStyle::Whole
    }
}
