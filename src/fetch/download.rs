//! The simplest machine: one text from one URL.

use std::fmt;

use super::{Error, ErrorKind, Machine, Options, Purpose, Response, Session, Step};
use crate::Url;

/// A text, and where it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Downloaded {
    /// The URL at the end of the redirects, without credentials or query.
    pub url: Url,
    /// The body, as it was sent.
    pub text: String,
}

/// A [`Machine`] that loads one text, with the policy, limits, redirects and retries of any other.
///
/// ```
/// use llms_txt::Url;
/// use llms_txt::fetch::{self, Download, Options, Request, Response};
///
/// let fetcher = |request: &Request| Ok(match request.url().path() {
///     "/old.txt" => Response::new(301, "").with_headers([("Location", "/llms.txt")]),
///     _ => Response::new(200, "# Example"),
/// });
/// let url = Url::parse("https://example.com/old.txt")?;
/// let file = fetch::run(Download::new(&url, &Options::new()), &fetcher)?;
/// assert_eq!((file.url.path(), file.text.as_str()), ("/llms.txt", "# Example"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Download {
    url: Url,
    session: Session<()>,
    result: Result<Downloaded, Error>,
}

impl Download {
    /// Prepares to load `url`.
    pub fn new(url: &Url, options: &Options) -> Download {
        let mut session = Session::new(options, Some(url), None);
        session.load((), url.clone(), Purpose::Text);
        Download {
            url: url.clone(),
            session,
            result: Err(Error::from(ErrorKind::Cancelled).at(&url.clone().without_secrets())),
        }
    }

    fn settle(&mut self) {
        if let Some(((), page)) = self.session.take() {
            self.result = page.and_then(|mut page| {
                Ok(Downloaded {
                    url: page.location.as_url().clone(),
                    text: page.take_text()?,
                })
            });
        }
    }
}

impl Machine for Download {
    type Output = Result<Downloaded, Error>;

    fn step(&mut self) -> Step {
        self.settle();
        self.session.step()
    }

    fn receive(&mut self, id: u64, result: Result<Response, Error>) {
        self.session.receive(id, result);
    }

    fn finish(mut self) -> Self::Output {
        self.settle();
        self.result
    }
}

impl fmt::Debug for Download {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Download")
            .field("url", &self.url)
            .finish_non_exhaustive()
    }
}
