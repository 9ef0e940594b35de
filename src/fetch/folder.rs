//! A fetcher that serves the files beneath one folder.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use super::location::{self, denied};
use super::{Error, ErrorKind, Fetch, Location, Purpose, Request, Response};
use crate::Url;

const TEXT: &[&str] = &["md", "markdown", "txt"];
pub(crate) const IMAGES: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "webp", "avif", "svg", "bmp", "ico",
];

/// A fetcher that serves `.md`, `.markdown` and `.txt` files from beneath one folder, and for an
/// export their images. Asked for `guide.html` or `guide/`, it serves that page's Markdown twin.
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
}

impl Folder {
    /// Serves the files beneath `root`.
    pub fn new(root: impl Into<PathBuf>) -> Folder {
        Folder {
            root: root.into(),
            bases: Vec::new(),
        }
    }

    /// Also answers for the URLs in and beneath the directory of `base`, which ends at its last `/`.
    pub fn at(mut self, base: &Url) -> Folder {
        self.bases.push(base.clone().without_credentials());
        self
    }

    /// Leaves web URLs to `other` if the folder has no file for them. Only a link check takes the
    /// folder's word that a file is missing, since the link will break with the next deployment.
    pub fn or<F: Fetch + ?Sized>(self, other: &F) -> impl Fetch {
        move |request: &Request| self.answer(request).unwrap_or_else(|| other.fetch(request))
    }

    /// The folder's answer, or `None` for a request that [`or`](Self::or) would leave to the web.
    /// A driver of your own can ask this first.
    pub fn answer(&self, request: &Request) -> Option<Result<Response, Error>> {
        let is_final = request.location.is_file()
            || request.purpose == Purpose::Existence && self.path_of(&request.location).is_some();
        match self.fetch(request) {
            Err(error) if error.kind() == ErrorKind::Absent && !is_final => None,
            result => Some(result),
        }
    }

    /// The real path of the file at `relative`, if it is a regular file beneath the root.
    pub fn file(&self, relative: impl AsRef<Path>) -> Result<PathBuf, Error> {
        regular_file(&self.root, relative.as_ref())
    }

    fn path_of<'a>(&self, place: &'a Location) -> Option<&'a str> {
        match place {
            Location::File(path) => Some(path.as_str()),
            Location::Web(url) => self
                .bases
                .iter()
                .find_map(|base| location::path_beneath(base, url)),
        }
    }

    fn read(&self, path: &Path, extensions: &[&str], request: &Request) -> Result<Response, Error> {
        let file = regular_file(&self.root, path)?;
        // A symbolic link `notes.md` could lead to `.env`.
        if !has_extension(&file, extensions) {
            return Err(wrong_type(extensions));
        }
        Ok(Response::new(200, request.read_body(File::open(file)?)?))
    }

    /// The Markdown twin of a page, as a server that honours `Accept` would give it.
    fn twin(&self, request: &Request) -> Option<Response> {
        request.location.twins().find_map(|twin| {
            let path = location::relative_path(self.path_of(&twin)?).ok()?;
            Some(
                self.read(&path, TEXT, request)
                    .ok()?
                    .with_final_url(twin.as_url().clone()),
            )
        })
    }

    fn has_twin(&self, page: &Location) -> bool {
        page.twins().any(|twin| {
            let path = self.path_of(&twin).map(location::relative_path);
            matches!(path, Some(Ok(path)) if self.file(&path).is_ok())
        })
    }

    /// A web server also finds `guide/index.html` or `guide.html` for `guide`. No file is read.
    fn exists(&self, path: &Path) -> Result<Response, Error> {
        let mut with_extension = path.as_os_str().to_owned();
        with_extension.push(".html");
        let found = regular_file(&self.root, path).or_else(|error| {
            let pages = [path.join("index.html"), with_extension.into()];
            pages
                .iter()
                .find_map(|page| regular_file(&self.root, page).ok())
                .ok_or(error)
        })?;
        let html = has_extension(&found, &["html", "htm"]).then_some(("content-type", "text/html"));
        Ok(Response::new(200, "").with_headers(html))
    }
}

impl Fetch for Folder {
    fn fetch(&self, request: &Request) -> Result<Response, Error> {
        let url = &request.location;
        let path = self.path_of(url);
        let path = path.ok_or_else(|| Error::new(ErrorKind::Absent, "it is not in the folder"))?;
        // What the folder may not serve is an error in a local link, but the web may have it.
        let unserved = |error: Error| match url.is_file() {
            true => error,
            false => Error::new(ErrorKind::Absent, "the folder serves no such file"),
        };
        let path = location::relative_path(path).map_err(unserved)?;
        let extensions = match request.purpose {
            Purpose::Existence => {
                return match self.exists(&path) {
                    Err(_) if self.has_twin(url) => Ok(Response::new(200, "")),
                    result => result,
                };
            }
            Purpose::Image => IMAGES,
            Purpose::Page | Purpose::Text => TEXT,
        };
        if has_extension(&path, extensions) {
            return self.read(&path, extensions, request);
        }
        let twin = (extensions == TEXT).then(|| self.twin(request)).flatten();
        twin.ok_or_else(|| unserved(wrong_type(extensions)))
    }
}

fn wrong_type(extensions: &[&str]) -> Error {
    denied(format_args!(
        "a folder serves only .{}",
        extensions.join(", .")
    ))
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
