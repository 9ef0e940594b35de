//! The simplest machine: one text from one URL.

use super::{Error, ErrorKind, Machine, Options, Purpose, Response, Session, Step};
use crate::Url;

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
/// let (url, text) = fetch::run(Download::new(&url, &Options::new()), &fetcher)?;
/// assert_eq!((url.path(), text.as_str()), ("/llms.txt", "# Example"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Download {
    session: Session<()>,
    result: Result<(Url, String), Error>,
}

impl Download {
    /// Prepares to load `url`.
    pub fn new(url: &Url, options: &Options) -> Download {
        let mut session = Session::new(options, Some(url), None);
        session.load((), url.clone(), Purpose::Text);
        Download {
            session,
            result: Err(Error::from(ErrorKind::Cancelled).at(url)),
        }
    }

    fn settle(&mut self) {
        if let Some(((), page)) = self.session.take() {
            self.result = page.and_then(|page| Ok((page.url.clone(), page.into_text()?)));
        }
    }
}

impl Machine for Download {
    /// The URL at the end of the redirects, and its text.
    type Output = Result<(Url, String), Error>;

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
