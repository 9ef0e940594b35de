//! `manifest.json`: the format's version, and where each file came from.

use super::files::SOURCE_INDEX;
use super::json::Json;
use super::json_writer::{Object, join, lines};
use crate::Url;
use crate::expand::PageOrigin;
use crate::fetch::Validators;
use crate::index::Version;

const FORMAT: &str = "llms-txt-collection";

/// The version of the folder that an export writes, and the newest that [`import`](super::import) knows.
pub const FORMAT_VERSION: u32 = 1;

/// The manual describes each key.
#[derive(Debug, Default)]
pub(super) struct Manifest {
    pub(super) version: Option<u32>,
    pub(super) title: String,
    pub(super) index_url: Option<Url>,
    pub(super) index_method: Option<String>,
    pub(super) is_full_text: bool,
    pub(super) documents: Vec<DocumentRecord>,
    /// The entries that are full text. Their pages are among the documents.
    pub(super) full_texts: Vec<DocumentRecord>,
    pub(super) has_some_pages: bool,
    /// Entries that led to the document of an earlier one, with that document's path.
    pub(super) duplicates: Vec<(Listed, String)>,
    pub(super) assets: Vec<AssetRecord>,
    /// Entries that failed, with the reason.
    pub(super) unavailable: Vec<(Listed, String)>,
    pub(super) over_limit: usize,
}

/// An entry of the index.
#[derive(Debug)]
pub(super) struct Listed {
    pub(super) title: String,
    pub(super) link: String,
    pub(super) url: Option<Url>,
}

#[derive(Debug)]
pub(super) struct DocumentRecord {
    pub(super) path: String,
    pub(super) listed: Listed,
    pub(super) section: Option<String>,
    pub(super) fetched_url: Option<Url>,
    /// For a document from a folder: its file, if that is not the listed one.
    pub(super) fetched_path: Option<String>,
    pub(super) representation: String,
    pub(super) page: Option<PageOrigin>,
    pub(super) index_url: Option<Url>,
    pub(super) index_method: Option<String>,
    pub(super) versions: Vec<Version>,
    /// Why its page failed, if it is a copy that was carried over from an earlier export.
    pub(super) old_because: Option<String>,
}

#[derive(Debug)]
pub(super) struct AssetRecord {
    pub(super) path: String,
    pub(super) source: String,
    pub(super) version: Option<Version>,
}

impl Manifest {
    /// `None` unless an export wrote `text`. A web app has a `manifest.json` too.
    pub(super) fn read(text: &str) -> Option<Manifest> {
        let json = Json::parse(text).filter(|json| json["format"].text() == Some(FORMAT))?;
        let of_kind = |kind| {
            let sources = json["sources"].into_iter();
            sources.filter(move |source| source["kind"].text() == Some(kind))
        };
        let index = of_kind("index").next().unwrap_or(&Json::Null);
        let entries = |list: &str, key: &str| {
            let entries = json[list].into_iter();
            entries
                .map(|it| (Listed::read(it), string(&it[key])))
                .collect()
        };
        let assets = json["assets"].into_iter().map(|asset| AssetRecord {
            path: string(&asset["path"]),
            source: string(&asset["source"]),
            version: read_versions(asset).pop(),
        });
        Some(Manifest {
            version: string(&json["format_version"]).parse().ok(),
            title: string(&index["title"]),
            index_url: url(&index["fetched_url"]),
            index_method: optional(&index["index_method"]),
            is_full_text: index["full_text"].text() == Some("true"),
            documents: of_kind("document").map(DocumentRecord::read).collect(),
            full_texts: json["full_texts"]
                .into_iter()
                .map(DocumentRecord::read)
                .collect(),
            has_some_pages: json["some_pages"].text() == Some("true"),
            duplicates: entries("duplicates", "path"),
            assets: assets.collect(),
            unavailable: entries("unavailable", "reason"),
            over_limit: string(&json["over_limit"]).parse().unwrap_or(0),
        })
    }

    /// The records of all files that hold a text of the site.
    pub(super) fn texts(&self) -> impl Iterator<Item = &DocumentRecord> + Clone {
        self.documents.iter().chain(&self.full_texts)
    }

    /// The text, with one line for each file.
    pub(super) fn write(&self) -> String {
        let index = Object::default()
            .text("kind", "index")
            .text("path", SOURCE_INDEX)
            .text("title", &*self.title)
            .url("fetched_url", &self.index_url)
            .text("index_method", self.index_method.as_deref())
            .if_some("full_text", self.is_full_text.then_some(true));
        let sources = [index].into_iter();
        let sources = sources.chain(self.documents.iter().map(DocumentRecord::write));
        let assets = self.assets.iter().map(|asset| {
            Object::default()
                .text("path", &*asset.path)
                .text("source", &*asset.source)
                .if_some("validators", write_versions(asset.version.as_slice()))
        });
        let entries = |entries: &[(Listed, String)], key| {
            lines(entries.iter().map(|(listed, value)| {
                Object::default()
                    .text("title", &*listed.title)
                    .text("link", &*listed.link)
                    .url("listed_url", &listed.url)
                    .text(key, &**value)
            }))
        };
        let full_texts = Some(&self.full_texts).filter(|list| !list.is_empty());
        let duplicates = Some(&self.duplicates).filter(|list| !list.is_empty());
        Object::default()
            .text("format", FORMAT)
            .value("format_version", FORMAT_VERSION)
            .value("sources", lines(sources))
            .if_some(
                "full_texts",
                full_texts.map(|list| lines(list.iter().map(DocumentRecord::write))),
            )
            .if_some("some_pages", self.has_some_pages.then_some(true))
            .if_some("duplicates", duplicates.map(|list| entries(list, "path")))
            .value("assets", lines(assets))
            .value("unavailable", entries(&self.unavailable, "reason"))
            .value("over_limit", self.over_limit)
            .into_file()
    }
}

impl Listed {
    fn read(json: &Json) -> Listed {
        Listed {
            title: string(&json["title"]),
            link: string(&json["link"]),
            url: url(&json["listed_url"]),
        }
    }
}

impl DocumentRecord {
    fn read(json: &Json) -> DocumentRecord {
        DocumentRecord {
            path: string(&json["path"]),
            listed: Listed::read(json),
            section: optional(&json["section"]),
            fetched_url: url(&json["fetched_url"]),
            fetched_path: optional(&json["fetched_path"]),
            representation: string(&json["representation"]),
            page: matches!(json["page"], Json::Object(_)).then(|| PageOrigin {
                unread: None,
                url: optional(&json["page"]["url"]),
            }),
            index_url: url(&json["index_url"]),
            index_method: optional(&json["index_method"]),
            versions: read_versions(json),
            old_because: optional(&json["old_because"]),
        }
    }

    fn write(&self) -> Object {
        let page = self
            .page
            .as_ref()
            .map(|page| Object::default().text("url", page.url.as_deref()));
        Object::default()
            .text("kind", "document")
            .text("path", &*self.path)
            .text("title", &*self.listed.title)
            .text("section", self.section.as_deref())
            .text("link", &*self.listed.link)
            .url("listed_url", &self.listed.url)
            .url("fetched_url", &self.fetched_url)
            .if_text("fetched_path", &self.fetched_path)
            .text("representation", &*self.representation)
            .url("index_url", &self.index_url)
            .text("index_method", self.index_method.as_deref())
            .if_some("page", page)
            .if_some("validators", write_versions(&self.versions))
            .if_text("old_because", &self.old_because)
    }
}

fn optional(json: &Json) -> Option<String> {
    json.text().map(str::to_owned)
}

fn string(json: &Json) -> String {
    optional(json).unwrap_or_default()
}

fn url(json: &Json) -> Option<Url> {
    Some(Url::parse(json.text()?).ok()?.without_credentials())
}

/// The validators in the record of a file. If one of them cannot be read, none is used.
fn read_versions(record: &Json) -> Vec<Version> {
    let read = |it: &Json| {
        let (etag, last_modified) = (optional(&it["etag"]), optional(&it["last_modified"]));
        Some((
            url(&it["url"])?.into(),
            Validators {
                etag,
                last_modified,
            },
        ))
    };
    let all: Option<_> = record["validators"].into_iter().map(read).collect();
    all.unwrap_or_default()
}

fn write_versions(all: &[Version]) -> Option<String> {
    let objects = all.iter().map(|(place, it)| {
        Object::default()
            .text("url", place.identity())
            .text("etag", it.etag.as_deref())
            .text("last_modified", it.last_modified.as_deref())
    });
    (!all.is_empty()).then(|| format!("[{}]", join(objects, ", ")))
}
