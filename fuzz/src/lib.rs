//! What several targets share.

use pulldown_cmark::{Event, LinkType, Parser, Tag};

pub mod code;
#[path = "../../tests/properties/laws.rs"]
pub mod laws;
#[path = "../../tests/web/laws.rs"]
pub mod web_laws;

/// The start and the URL of each inline or reference link that pulldown-cmark reads.
pub fn commonmark_links(text: &str) -> Vec<(usize, String)> {
    let links =
        Parser::new(text)
            .into_offset_iter()
            .filter_map(|(event, span)| match event {
                Event::Start(Tag::Link {
                    link_type:
                        LinkType::Inline
                        | LinkType::Reference
                        | LinkType::Collapsed
                        | LinkType::Shortcut,
                    dest_url,
                    ..
                }) => Some((span.start, dest_url.to_string())),
                _ => None,
            });
    links.collect()
}
