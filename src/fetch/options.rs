//! The limits and the policy of an operation.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::policy::{Policy, Scope};
use super::preview::Preview;
use super::{AddressPolicy, Error, Setting, header};
use crate::Url;

type Observer = Arc<dyn Fn(Progress<'_>) + Send + Sync>;

/// The limits and the policy of an operation. The defaults are safe for a URL that a stranger or
/// a model chose.
///
/// ```
/// use std::time::Duration;
/// use llms_txt::{Url, fetch::Options};
///
/// let options = Options::new()
///     .same_origin()
///     .allow_origin(&Url::parse("http://localhost:8000")?)
///     .header("Authorization", "Bearer token")?
///     .timeout(Duration::from_secs(5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Options {
    pub(super) policy: Policy,
    pub(super) preview: Option<Preview>,
    pub(super) headers: Vec<(String, String)>,
    pub(super) observer: Option<Observer>,
    pub(super) cancel: Option<Arc<AtomicBool>>,
    pub(super) setting_names: fn(Setting) -> &'static str,
    pub(super) timeout: Duration,
    pub(super) max_redirects: usize,
    pub(crate) max_response_bytes: usize,
    pub(crate) max_total_bytes: usize,
    pub(crate) max_candidates: usize,
    pub(crate) max_entries: usize,
    pub(crate) max_images: usize,
    pub(crate) concurrency: usize,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            policy: Policy::default(),
            preview: None,
            headers: Vec::new(),
            observer: None,
            cancel: None,
            setting_names: Setting::name,
            timeout: Duration::from_secs(20),
            max_redirects: 5,
            max_response_bytes: 8 << 20,
            max_total_bytes: 256 << 20,
            max_candidates: 12,
            max_entries: 1000,
            max_images: 100,
            concurrency: 3,
        }
    }
}

impl Options {
    /// The defaults: any public origin, and the limits that each method states.
    pub fn new() -> Options {
        Options::default()
    }

    /// Allows the origin of `url` by name: even if its address is not public, and whatever
    /// [`same_origin`](Self::same_origin) and [`restrict`](Self::restrict) say.
    pub fn allow_origin(mut self, url: &Url) -> Options {
        self.policy.addresses.allow(url);
        self
    }

    /// Lets a preview of a site stand in for the published one: what lies in or beneath the
    /// directory of `published` is asked for in that of `preview`. A directory ends at its last `/`.
    ///
    /// Results and messages still name the published URLs. The policy applies to the preview's
    /// address, and its origin gets the [`header`](Self::header)s and the credentials in `preview`.
    ///
    /// ```
    /// use llms_txt::{Url, fetch::Options};
    ///
    /// let published = Url::parse("https://example.com/docs/")?;
    /// let options = Options::new().preview(&published, &Url::parse("https://pr-7.example.net/")?);
    /// # Ok::<(), llms_txt::UrlError>(())
    /// ```
    pub fn preview(mut self, published: &Url, preview: &Url) -> Options {
        let (published, preview) = (published.clone(), preview.clone());
        self.preview = Some(Preview { published, preview });
        self
    }

    /// The rule for resolved addresses, for a client's resolver to keep.
    pub fn address_policy(&self) -> AddressPolicy {
        self.policy.addresses.clone()
    }

    /// Permits only the origins of the start URL and the index, and those allowed by name.
    /// This takes the place of [`restrict`](Self::restrict).
    pub fn same_origin(mut self) -> Options {
        self.policy.scope = Scope::SameOrigin;
        self
    }

    /// Permits only the public URLs that `permits` accepts, and the origins allowed by name.
    /// This takes the place of [`same_origin`](Self::same_origin).
    ///
    /// ```
    /// let list = ["https://example.com", "https://cdn.example.com"];
    /// let options = llms_txt::fetch::Options::new()
    ///     .restrict(move |url| list.contains(&url.origin().as_str()));
    /// ```
    pub fn restrict(mut self, permits: impl Fn(&Url) -> bool + Send + Sync + 'static) -> Options {
        self.policy.scope = Scope::Where(Arc::new(permits));
        self
    }

    /// Sends a header to the origin of the start or base URL, and to no other. It takes the place
    /// of a default header of that name.
    pub fn header(mut self, name: &str, value: &str) -> Result<Options, InvalidHeader> {
        self.headers.push(header::checked(name, value)?);
        Ok(self)
    }

    /// The time for one request, and the longest wait for a retry. The default is 20 seconds.
    pub fn timeout(self, timeout: Duration) -> Options {
        Options { timeout, ..self }
    }

    /// The most redirects and meta refreshes to follow for one resource. The default is 5.
    pub fn max_redirects(self, max_redirects: usize) -> Options {
        Options {
            max_redirects,
            ..self
        }
    }

    /// The most bytes in one response, after decompression. The default is 8 MiB.
    pub fn max_response_bytes(self, max_response_bytes: usize) -> Options {
        Options {
            max_response_bytes,
            ..self
        }
    }

    /// The most bytes that one operation loads in all. The default is 256 MiB.
    pub fn max_total_bytes(self, max_total_bytes: usize) -> Options {
        Options {
            max_total_bytes,
            ..self
        }
    }

    /// The most places where discovery looks for an index, at least one. The default is 12.
    pub fn max_candidates(self, count: usize) -> Options {
        Options {
            max_candidates: count.max(1),
            ..self
        }
    }

    /// The most entries that one operation loads. Its result counts the rest. The default is 1,000.
    pub fn max_entries(self, max_entries: usize) -> Options {
        Options {
            max_entries,
            ..self
        }
    }

    /// The most images that an export copies for one document. The default is 100.
    pub fn max_images(self, max_images: usize) -> Options {
        Options { max_images, ..self }
    }

    /// The most requests in flight, at least one. The default is 3.
    pub fn concurrency(self, count: usize) -> Options {
        Options {
            concurrency: count.max(1),
            ..self
        }
    }

    /// Ends the operation early once `flag` is set. It keeps what it has, and the rest fails as
    /// cancelled. Fetchers see the flag in [`Request::is_cancelled`](super::Request::is_cancelled).
    pub fn cancel_flag(self, flag: Arc<AtomicBool>) -> Options {
        Options {
            cancel: Some(flag),
            ..self
        }
    }

    /// Lets messages call each setting what your program's users know it as, such as a flag or a
    /// key in a configuration file. The default is [`Setting::name`].
    ///
    /// ```
    /// use llms_txt::fetch::{Options, Setting};
    ///
    /// let options = Options::new().setting_names(|setting| match setting {
    ///     Setting::Timeout => "docs.timeout",
    ///     other => other.name(),
    /// });
    /// ```
    pub fn setting_names(mut self, name_of: fn(Setting) -> &'static str) -> Options {
        self.setting_names = name_of;
        self
    }

    /// Calls `observer` at each request and each result, on the thread that drives the machine.
    pub fn on_progress(self, observer: impl Fn(Progress<'_>) + Send + Sync + 'static) -> Options {
        Options {
            observer: Some(Arc::new(observer)),
            ..self
        }
    }
}

/// Leaves out the headers, which may be secret.
impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("addresses", &self.policy.addresses)
            .field("timeout", &self.timeout)
            .field("max_response_bytes", &self.max_response_bytes)
            .field("max_entries", &self.max_entries)
            .field("concurrency", &self.concurrency)
            .finish_non_exhaustive()
    }
}

/// One step of an operation, for [`Options::on_progress`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What happened.
    pub event: Event<'a>,
    /// The URL, or the path in a folder, that it happened to.
    pub location: &'a str,
    /// How many resources have loaded or failed.
    pub finished: usize,
    /// How many are wanted so far. This grows as responses point to more.
    pub total: usize,
}

/// What a [`Progress`] reports.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A request went to the driver. Each redirect and retry is one.
    Requested,
    /// A resource arrived.
    #[non_exhaustive]
    Loaded {
        /// The size of its body.
        bytes: usize,
    },
    /// A resource failed.
    Failed(&'a Error),
}

/// A header's name is not an HTTP token, or its value holds a control character such as a line end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InvalidHeader;

impl fmt::Display for InvalidHeader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a header needs a name without spaces, and a value without control characters")
    }
}

impl std::error::Error for InvalidHeader {}
