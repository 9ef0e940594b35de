//! The links of a document that would break in a collection, and where they lead there.

use std::collections::HashMap;
use std::ops::Range;

use crate::Url;
use crate::expand::Document;
use crate::fetch::{IMAGES, Location, location};
use crate::links::{self, Form, Rewriter, Target};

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
    if document.code_extension.is_some() {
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

/// For each place that a saved file came from, by its [`key`]: the link that leads to that file
/// from a document.
#[derive(Default)]
pub(super) struct Places(HashMap<String, String>);

/// In a folder, `a`, `a/`, `a.html` and `a/index.html` name one page. On the web they may not.
fn key(place: &Location) -> &str {
    let endings = ["/index.html", ".html", "/"]
        .iter()
        .filter(|_| place.is_file());
    let mut stems = endings.filter_map(|ending| place.identity().strip_suffix(ending));
    stems.next().unwrap_or(place.identity())
}

impl Places {
    /// Leads links to `place` to the saved file at `link`, unless an earlier file came from there.
    pub(super) fn add(&mut self, place: &Location, link: &str) {
        for key in [place.identity(), key(place)] {
            self.0
                .entry(key.to_owned())
                .or_insert_with(|| link.to_owned());
        }
    }

    /// The document with each of its `links` led to a saved file, or else to the web. If a long
    /// URL would multiply its size, links to the web stay relative.
    pub(super) fn relink(&self, document: &Document, links: &[Link]) -> String {
        let mut rewriter = Rewriter::new(&document.text);
        for link in links {
            let Ok(url) = location::resolve(document.source.as_ref(), &link.url) else {
                continue;
            };
            let identity = url.identity();
            let target = match self.0.get(identity).or_else(|| self.0.get(key(&url))) {
                Some(saved) => [saved, &url.as_url().as_str()[identity.len()..]].concat(),
                None if link.is_relative && !url.is_file() && rewriter.has_room() => {
                    url.to_string()
                }
                None => continue,
            };
            rewriter.replace(link.span.clone(), link.form, &target);
        }
        rewriter.finish()
    }
}
