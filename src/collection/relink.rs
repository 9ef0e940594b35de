//! The links of a document that would break in a collection, and where they lead there.

use std::collections::HashMap;
use std::ops::Range;

use crate::Url;
use crate::expand::links::{self, Form, Target};
use crate::expand::{Document, Representation, loader::SOURCE_CODE};
use crate::fetch::{IMAGES, location};

/// An image, or a relative link.
#[derive(Clone, Debug)]
pub(super) struct Link {
    /// Decoded, but not resolved.
    pub(super) url: String,
    pub(super) is_image: bool,
    is_relative: bool,
    form: Form,
    span: Range<usize>,
}

/// A document's images and relative links, in order. Source code has none.
pub(super) fn find(document: &Document) -> Vec<Link> {
    let name = document.source.as_ref().map_or("", location::file_name);
    let (_, extension) = name.rsplit_once('.').unwrap_or_default();
    if SOURCE_CODE.contains(&extension) && document.representation == Representation::AsServed {
        return Vec::new();
    }
    let (mut found, mut shows_images) = (Vec::new(), None);
    links::visit(&document.text, |target| {
        let is_image = match target.form {
            Form::Image | Form::HtmlImage => true,
            Form::Link | Form::HtmlLink => false,
            // A definition serves links and images alike.
            Form::Definition => {
                names_image(&target)
                    && *shows_images.get_or_insert_with(|| document.text.contains("!["))
            }
        };
        let is_relative = Url::check(&target.url) == Err(crate::UrlError::Relative);
        if (is_image || is_relative) && !target.url.starts_with('#') {
            let Target {
                form,
                url,
                url_span: span,
                ..
            } = target;
            found.push(Link {
                url: url.into_owned(),
                is_image,
                is_relative,
                form,
                span,
            });
        }
    });
    found
}

fn names_image(target: &Target<'_>) -> bool {
    let path = target.url.split(['?', '#']).next().unwrap_or_default();
    let extension = path.rsplit('.').next().unwrap_or_default();
    IMAGES
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}

/// The link from a document to each saved file, by the identities that the file had.
#[derive(Default)]
pub(super) struct Places<'a> {
    pub(super) documents: HashMap<&'a str, String>,
    pub(super) assets: HashMap<&'a str, String>,
}

impl Places<'_> {
    /// The document with each of its `links` led to a saved file, or else to the web. If a long
    /// URL would multiply its size, links to the web stay relative.
    pub(super) fn relink(&self, document: &Document, links: &[Link]) -> String {
        let text = &document.text;
        let (mut out, mut copied) = (String::with_capacity(text.len() + text.len() / 8), 0);
        let limit = text.len().saturating_mul(8).saturating_add(64 << 10);
        for link in links {
            let Ok(url) = location::resolve(document.source.as_ref(), &link.url) else {
                continue;
            };
            let identity = url.identity();
            let target = match self
                .assets
                .get(identity)
                .or_else(|| self.documents.get(identity))
            {
                Some(saved) => [saved, &url.as_str()[identity.len()..]].concat(),
                None if link.is_relative && !location::is_local(&url) && out.len() < limit => {
                    url.into()
                }
                None => continue,
            };
            out.push_str(&text[copied..link.span.start]);
            links::push_url(&mut out, &target, link.form);
            copied = link.span.end;
        }
        out + &text[copied..]
    }
}
