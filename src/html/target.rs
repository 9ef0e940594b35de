//! Where a link or an image leads, written so that it stays one Markdown destination.

use std::borrow::Cow;

use crate::Url;
use crate::escape;
use crate::markdown::scan::{find, starts_with_ignore_case};

pub(super) struct Targets {
    base: Option<Url>,
    /// How many more bytes resolving may add. Without a bound, a long base and many short links
    /// would make the output quadratic; past it, links stay relative.
    room: usize,
}

impl Targets {
    /// For a page of `length` bytes at `url`, which may declare a base of its own.
    pub(super) fn new(url: Option<&Url>, declared: Option<&str>, length: usize) -> Targets {
        let declared = declared.and_then(|declared| Url::resolve(url, declared).ok());
        Targets {
            base: declared.or(url.cloned()).map(Url::without_credentials),
            room: 8 * length + (64 << 10),
        }
    }

    /// The `](destination)` for `reference`; `None` if it is empty, a script or inline data.
    pub(super) fn closing(&mut self, reference: &str) -> Option<String> {
        let mut reference = Cow::Borrowed(reference.trim_matches(|character| character <= ' '));
        // Browsers ignore tabs and line ends within a URL.
        if find(reference.as_bytes(), 0, |byte| byte < b' ') < reference.len() {
            reference = reference.replace(['\t', '\n', '\r'], "").into();
        }
        let reference = &*reference;
        if matches!(reference, "" | "#") || is_inline(reference) {
            return None;
        }
        let resolved = self.resolve(reference);
        let target = resolved.as_ref().map_or(reference, Url::as_str);
        let mut closing = String::with_capacity(target.len() + 3);
        closing.push_str("](");
        escape::encoded_url(&mut closing, target);
        Some(closing + ")")
    }

    fn resolve(&mut self, reference: &str) -> Option<Url> {
        let base = self.base.as_ref().filter(|_| !reference.starts_with('#'))?;
        self.room = self.room.checked_sub(base.as_str().len())?;
        base.join(reference).ok()
    }
}

/// Whether the reference carries a script or data in place of an address.
fn is_inline(reference: &str) -> bool {
    let schemes = ["javascript:", "vbscript:", "data:", "blob:"];
    schemes
        .iter()
        .any(|scheme| starts_with_ignore_case(reference.as_bytes(), scheme))
}
