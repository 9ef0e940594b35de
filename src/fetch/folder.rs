//! A fetcher that serves the files beneath one folder.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::location::{self, denied};
use super::{Error, ErrorKind, Fetch, Location, Purpose, Request, Response};
use crate::Url;

const TEXT: &[&str] = &["md", "markdown", "mdx", "txt"];
const HTML: &[&str] = &["html", "htm"];
pub(crate) const IMAGES: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "webp", "avif", "svg", "bmp", "ico",
];

/// A fetcher that serves the Markdown, text and HTML files beneath one folder, and for an export
/// their images.
///
/// It finds a page as web servers do: `guide` and `guide/` lead to `guide.html` or
/// `guide/index.html`. If there is no such page but there is its Markdown twin, it serves that.
///
/// It rejects a `..` that leaves the folder (also percent-encoded), absolute paths, drive letters,
/// symbolic links that lead out, and whatever is not a regular file. It assumes that nobody
/// rearranges the folder during a request.
///
/// On its own it serves the relative links of an index in that folder. With [`at`](Self::at) and
/// [`or`](Self::or) it stands in for a site that is not deployed yet:
///
/// ```
/// use llms_txt::Url;
/// use llms_txt::fetch::{Folder, Request, Response};
///
/// # let client = |_: &Request| Ok(Response::new(404, ""));
/// let site = Url::parse("https://example.com/docs/")?;
/// let fetcher = Folder::new("public").at(&site).or(&client);
/// # Ok::<(), llms_txt::UrlError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Folder {
    root: PathBuf,
    bases: Vec<Url>,
    observer: fn(&Path),
}

impl Folder {
    /// Serves the files beneath `root`.
    pub fn new(root: impl Into<PathBuf>) -> Folder {
        Folder {
            root: root.into(),
            bases: Vec::new(),
            observer: |_| {},
        }
    }

    /// Also answers for the URLs in and beneath the directory of `base`, which ends at its last `/`.
    pub fn at(mut self, base: &Url) -> Folder {
        self.bases.push(base.clone().without_credentials());
        self
    }

    /// Calls `observer` with the real path of each file that it reads.
    pub fn on_read(self, observer: fn(&Path)) -> Folder {
        Folder { observer, ..self }
    }

    /// Leaves web URLs to `other` if the folder has no file for them.
    ///
    /// In two cases a missing file is final. A link check reports it, since the link will break
    /// with the next deployment. And the Markdown twin of one of the folder's HTML pages is not
    /// sought on the web, where it would be that of an older build.
    pub fn or<F: Fetch + ?Sized>(self, other: &F) -> impl Fetch {
        move |request: &Request| self.answer(request).unwrap_or_else(|| other.fetch(request))
    }

    /// The folder's answer, or `None` for a request that [`or`](Self::or) would leave to the web.
    /// A driver of your own can ask this first.
    pub fn answer(&self, request: &Request) -> Option<Result<Response, Error>> {
        let place = &request.location;
        let is_final = || {
            place.is_file()
                || request.purpose == Purpose::Existence && self.path_of(place).is_some()
                || self.has_page_of_twin(request.url())
        };
        match self.fetch(request) {
            Err(error) if error.kind() == ErrorKind::Absent && !is_final() => None,
            result => Some(result),
        }
    }

    /// The real path of the file at `relative`, if it is a regular file beneath the root.
    pub fn file(&self, relative: impl AsRef<Path>) -> Result<PathBuf, Error> {
        regular_file(&self.root, relative.as_ref())
    }

    /// The percent-encoded path from the root, if the folder answers for `place`.
    fn path_of<'a>(&self, place: &'a Location) -> Option<&'a str> {
        let url = match place {
            Location::File(path) => return Some(path.as_str()),
            Location::Web(url) => url,
        };
        self.bases
            .iter()
            .find_map(|base| location::path_beneath(base, url))
    }

    fn read(&self, path: &Path, extensions: &[&str], request: &Request) -> Result<Response, Error> {
        let file = self.file(path)?;
        // A symbolic link `notes.md` could lead to `.env`.
        if !has_extension(&file, extensions) {
            return Err(denied("a symbolic link leads to a file of another type"));
        }
        (self.observer)(&file);
        let body = request.read_body(File::open(file)?)?;
        // A collection keeps source code under names such as `documents/app.py.md`.
        let is_saved = path.starts_with("documents") && self.file("source-index.txt").is_ok();
        let content_type = match extensions {
            HTML => Some(("content-type", "text/html")),
            TEXT if is_saved => Some(("content-type", "text/plain")),
            _ => None,
        };
        Ok(Response::new(200, body).with_headers(content_type))
    }

    /// The HTML file that a web server would give for the percent-encoded `path`, and the ending
    /// that names it when it is put in the place of the path's final `/`.
    pub(crate) fn find_page(&self, path: &str) -> Option<(PathBuf, &'static str)> {
        let stem = path.trim_end_matches('/');
        let endings: &[&str] = match stem {
            "" => &["/index.html", "/index.htm"],
            _ if stem == path => &["", ".html", ".htm", "/index.html", "/index.htm"],
            _ => &["/index.html", "/index.htm", ".html", ".htm"],
        };
        endings.iter().find_map(|&ending| {
            let file = location::relative_path(&format!("./{stem}{ending}")).ok()?;
            (has_extension(&file, HTML) && self.file(&file).is_ok()).then_some((file, ending))
        })
    }

    /// The HTML page at `path`, if there is one.
    fn page(&self, path: &str, request: &Request) -> Option<Result<Response, Error>> {
        let (file, ending) = self.find_page(path)?;
        let url = request.url();
        // The page's relative links start from the directory of its file.
        let moved = match (url.path().ends_with('/'), ending.starts_with('/')) {
            // A link check would report a redirect that the site's server may not make.
            _ if request.purpose == Purpose::Existence => None,
            (false, true) => Some([url.path(), "/"].concat()),
            (true, false) => Some([url.path().trim_end_matches('/'), ending].concat()),
            _ => None,
        };
        Some(self.read(&file, HTML, request).map(|response| match moved {
            Some(path) => response.with_final_url(url.with_path(&path)),
            None => response,
        }))
    }

    /// The Markdown twin of a page, as a server that honours `Accept` would give it.
    fn twin(&self, request: &Request) -> Option<Result<Response, Error>> {
        request.location.twins().find_map(|twin| {
            let path = location::relative_path(self.path_of(&twin)?).ok()?;
            self.file(&path).ok()?;
            let response = self.read(&path, TEXT, request);
            Some(match request.purpose {
                Purpose::Existence => response,
                _ => response.map(|it| it.with_final_url(twin.as_url().clone())),
            })
        })
    }

    /// Whether `url` is where the Markdown of one of the folder's HTML pages would be.
    fn has_page_of_twin(&self, url: &Url) -> bool {
        let endings = ["index.html.md", "index.md", ".md"];
        let mut pages = endings.iter().filter_map(|it| url.path().strip_suffix(it));
        pages.any(|page| {
            let page = Location::Web(url.with_path(page));
            self.path_of(&page)
                .is_some_and(|path| self.find_page(path).is_some())
        })
    }
}

impl Fetch for Folder {
    fn fetch(&self, request: &Request) -> Result<Response, Error> {
        let path = self.path_of(&request.location);
        let path = path.ok_or_else(|| Error::new(ErrorKind::Absent, "it is not in the folder"))?;
        // What the folder may not serve is an error in a local link, but the web may have it.
        let unserved = |error: Error| match request.location {
            Location::File(_) => error,
            Location::Web(_) => Error::new(ErrorKind::Absent, "the folder serves no such file"),
        };
        let file = location::relative_path(path).map_err(unserved)?;
        let extensions = match request.purpose {
            Purpose::Image => IMAGES,
            _ => TEXT,
        };
        if has_extension(&file, extensions) {
            return self.read(&file, extensions, request);
        }
        if extensions == TEXT
            && let Some(result) = self.page(path, request).or_else(|| self.twin(request))
        {
            return result;
        }
        match self.file(&file) {
            // A link check finds a file of any type, which it has no need to read.
            Ok(_) if request.purpose == Purpose::Existence => Ok(Response::new(200, [0])),
            Ok(_) => Err(unserved(denied(
                "a folder does not serve files of this type",
            ))),
            Err(_) if self.root.join(&file).is_dir() => Err(Error::new(
                ErrorKind::Absent,
                "it is a directory without an index page",
            )),
            Err(error) if request.purpose == Purpose::Existence => Err(error),
            Err(error) => Err(unserved(error)),
        }
    }
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|name| extension.eq_ignore_ascii_case(name))
}

/// The real path of `relative`, if that is a regular file beneath `root`. Opening anything else,
/// such as a FIFO, could block for ever.
pub(crate) fn regular_file(root: &Path, relative: &Path) -> Result<PathBuf, Error> {
    let real = |path: &Path| {
        path.canonicalize().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound
            | io::ErrorKind::NotADirectory
            | io::ErrorKind::InvalidFilename => Error::new(ErrorKind::Absent, "no such file"),
            _ => error.into(),
        })
    };
    let root = real(&Path::new(".").join(root))?;
    let file = real(&root.join(relative))?;
    if !file.starts_with(&root) {
        return Err(denied("a symbolic link leaves the folder"));
    }
    if !file.metadata()?.is_file() {
        return Err(denied("it is not a regular file"));
    }
    Ok(file)
}
