//! The settings that messages tell their reader to change.

use crate::Url;

/// A setting that stood in the way of a request. See [`Error::setting`](super::Error::setting).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setting {
    /// [`Options::timeout`](super::Options::timeout) is too short.
    Timeout,
    /// [`Options::max_response_bytes`](super::Options::max_response_bytes) is too low.
    MaxResponseBytes,
    /// [`Options::max_total_bytes`](super::Options::max_total_bytes) is too low.
    MaxTotalBytes,
    /// [`Options::max_images`](super::Options::max_images) is too low.
    MaxImages,
    /// [`Options::allow_origin`](super::Options::allow_origin) does not name the origin.
    AllowOrigin,
    /// [`Options::same_origin`](super::Options::same_origin) rules the origin out.
    SameOrigin,
    /// The link is relative, and the index has no [URL](crate::index::Index::at) to resolve it
    /// against.
    BaseUrl,
}

impl Setting {
    /// What messages call it by default: the method that sets it, in backticks.
    pub fn name(self) -> &'static str {
        match self {
            Setting::Timeout => "`timeout`",
            Setting::MaxResponseBytes => "`max_response_bytes`",
            Setting::MaxTotalBytes => "`max_total_bytes`",
            Setting::MaxImages => "`max_images`",
            Setting::AllowOrigin => "`allow_origin`",
            Setting::SameOrigin => "`same_origin`",
            Setting::BaseUrl => "`Index::at`",
        }
    }

    pub(super) fn is_limit(self) -> bool {
        use Setting::{MaxImages, MaxResponseBytes, MaxTotalBytes, Timeout};
        matches!(self, Timeout | MaxResponseBytes | MaxTotalBytes | MaxImages)
    }

    /// What to change so that a request for `url` gets through.
    pub(super) fn advice(self, name_of: fn(Setting) -> &'static str, url: Option<&Url>) -> String {
        let name = name_of(self);
        match (self, url) {
            (Setting::BaseUrl, _) => format!("give one with {name}"),
            (Setting::AllowOrigin, None) => format!("{name} would permit it"),
            (Setting::AllowOrigin, Some(url)) => format!("{name} {} would permit it", url.origin()),
            (Setting::SameOrigin, _) => {
                format!(
                    "{name} is set; {}",
                    Setting::AllowOrigin.advice(name_of, url)
                )
            }
            _ => format!("{name} raises the limit"),
        }
    }
}
