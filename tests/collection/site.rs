//! A site in memory that can change between two exports.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Mutex;

use llms_txt::discover::Discovery;
use llms_txt::fetch::{Error, Fetch};

use super::*;

/// It gives an `ETag` for each body, and answers 304 if that is sent back.
#[derive(Default)]
pub struct Site {
    pages: BTreeMap<String, Response>,
    start: Option<&'static str>,
    /// The paths whose bodies were sent.
    sent: Mutex<Vec<String>>,
}

impl Site {
    pub fn new(pages: &[(&str, &str)]) -> Site {
        let mut site = Site::default();
        pages.iter().for_each(|(path, text)| site.set(path, *text));
        site
    }

    pub fn starting_at(self, path: &'static str) -> Site {
        Site {
            start: Some(path),
            ..self
        }
    }

    pub fn set(&mut self, path: &str, body: impl Into<Vec<u8>>) {
        self.answer(path, Response::new(200, body));
    }

    pub fn answer(&mut self, path: &str, response: Response) {
        self.pages.insert(path.to_owned(), response);
    }

    pub fn index_at(&self, url: &str) -> Index {
        let discovery = Discovery::exact(&Url::parse(url).unwrap(), &Options::new());
        fetch::run_serial(discovery, self).into_index().unwrap()
    }

    pub fn expansion(&self) -> Expansion {
        let index = self.index_at(&format!(
            "https://example.com{}",
            self.start.unwrap_or("/llms.txt")
        ));
        Expansion::new(&index, &Options::new())
    }

    pub fn export(&self) -> Snapshot {
        fetch::run_serial(Export::new(self.expansion()), self)
    }

    /// Refreshes the export in `parent`. Gives what changed, and the paths of the bodies it took.
    pub fn refresh(&self, parent: &Path) -> (String, Vec<String>) {
        let export = Export::new(self.expansion()).refresh(parent).unwrap();
        self.sent.lock().unwrap().clear();
        let changes = fetch::run_serial(export, self).replace(parent).unwrap();
        let mut sent = self.sent.lock().unwrap().clone();
        sent.sort();
        sent.dedup();
        (changes.to_string(), sent)
    }
}

impl Fetch for Site {
    fn fetch(&self, request: &Request) -> Result<Response, Error> {
        let path = request.url().path();
        let response = self.pages.get(path).cloned();
        let response = response.unwrap_or(Response::new(404, ""));
        if response.status() != 200 {
            return Ok(response);
        }
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(response.body());
        let etag = format!("W/\"{hash}\"");
        if request.headers().any(|it| it == ("If-None-Match", &etag)) {
            return Ok(Response::new(304, ""));
        }
        self.sent.lock().unwrap().push(path.to_owned());
        Ok(response.with_headers([("ETag", etag)]))
    }
}

/// Each file of a collection, by its path.
pub fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let paths = ["", "documents/", "assets/"]
        .into_iter()
        .flat_map(|directory| {
            let names = names(folder.join(directory)).into_iter();
            names.map(move |name| format!("{directory}{name}"))
        });
    paths
        .filter_map(|path| Some((path.clone(), fs::read(folder.join(path)).ok()?)))
        .collect()
}
