//! `manifest.json`: the format's version, and where each file came from.

use super::SOURCE_INDEX;
use super::snapshot::{Paths, Snapshot};
use crate::Url;
use crate::index::Method;
use crate::write::JsonString;

const FORMAT: &str = r#""format": "llms-txt-collection""#;

/// The version of the folder that an export writes, and the newest that [`import`](super::import) knows.
pub const FORMAT_VERSION: u32 = 1;

/// Whether an export wrote `text`. A web app has a `manifest.json` too.
pub(super) fn is_ours(text: &str) -> bool {
    text.contains(FORMAT)
}

/// The `format_version` of `text`, if an export wrote it.
pub(super) fn version(text: &str) -> Option<u32> {
    let (_, rest) = text
        .split_once(r#""format_version":"#)
        .filter(|_| is_ours(text))?;
    let digits = rest
        .trim_start()
        .split(|c: char| !c.is_ascii_digit())
        .next()?;
    digits.parse().ok()
}

pub(super) fn write(snapshot: &Snapshot, paths: &Paths) -> String {
    let context = &snapshot.context;
    let index = object(&[
        ("kind", Some("index")),
        ("path", Some(SOURCE_INDEX)),
        ("title", Some(snapshot.title())),
        ("fetched_url", context.index.url().map(Url::as_str)),
        ("index_method", context.index.method().map(Method::name)),
    ]);
    let documents = context.sections.iter().flat_map(|section| {
        section
            .documents
            .iter()
            .map(move |document| (section, document))
    });
    let documents = documents
        .zip(&paths.documents)
        .map(|((section, document), path)| {
            let listing = &document.listing;
            object(&[
                ("kind", Some("document")),
                ("path", Some(path)),
                ("title", Some(&listing.name)),
                ("section", section.name.as_deref()),
                ("link", Some(&listing.link)),
                ("listed_url", listing.url.as_ref().map(Url::as_str)),
                ("fetched_url", document.fetched_url().map(Url::as_str)),
                ("representation", Some(document.representation.name())),
                ("index_url", listing.index_url.as_ref().map(Url::as_str)),
                ("index_method", listing.index_method.map(Method::name)),
            ])
        });
    let assets = snapshot.assets.iter().zip(&paths.assets);
    let assets = assets.map(|(asset, path)| {
        object(&[
            ("path", Some(path)),
            ("source", Some(&asset.url.to_string())),
        ])
    });
    let unavailable = context.failures.iter().map(|failure| {
        object(&[
            ("title", Some(&failure.listing.name)),
            ("link", Some(&failure.listing.link)),
            ("listed_url", failure.listing.url.as_ref().map(Url::as_str)),
            ("reason", Some(&failure.error.reason())),
        ])
    });
    format!(
        "{{\n  {FORMAT},\n  \"format_version\": {FORMAT_VERSION},\n  \"sources\": {},\n  \"assets\": {},\n  \"unavailable\": {},\n  \"over_limit\": {}\n}}\n",
        array(std::iter::once(index).chain(documents)),
        array(assets),
        array(unavailable),
        context.over_limit,
    )
}

fn object(fields: &[(&str, Option<&str>)]) -> String {
    let fields = fields
        .iter()
        .map(|&(name, value)| format!("\"{name}\": {}", JsonString::from(value)));
    format!("{{{}}}", fields.collect::<Vec<_>>().join(", "))
}

fn array(objects: impl Iterator<Item = String>) -> String {
    match objects.collect::<Vec<_>>().join(",\n    ") {
        objects if objects.is_empty() => "[]".to_owned(),
        objects => format!("[\n    {objects}\n  ]"),
    }
}
