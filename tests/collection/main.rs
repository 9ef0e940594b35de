//! Export and import.

mod command;
mod export;
mod folder;
mod full_text;
mod import;
mod json;
mod offline;
mod replace;
mod site;
#[path = "../support/scratch.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};

use llms_txt::Url;
use llms_txt::collection::{Export, OnCollision, Snapshot};
use llms_txt::discover::Index;
use llms_txt::expand::Expansion;
use llms_txt::fetch::{self, Options, Request, Response};

const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";

/// An empty folder, by a name that no other test uses.
fn scratch(name: &str) -> PathBuf {
    support::scratch(&format!("collection/{name}"), &[])
}

fn put(root: &Path, path: &str, content: impl AsRef<[u8]>) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), content).unwrap();
}

fn read(root: &Path, path: &str) -> String {
    fs::read_to_string(root.join(path)).unwrap()
}

/// The names in a folder, sorted.
fn names(folder: impl AsRef<Path>) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

fn on_the_web(index: &str) -> Index {
    Index::new(llms_txt::parse(index).unwrap())
        .at(&Url::parse("https://example.com/llms.txt").unwrap())
}

/// Exports from a site that has `pages`, and a PNG at every other path that ends in `.png`.
fn load(expansion: Expansion, pages: &[(&str, &str)]) -> Snapshot {
    fetch::run(Export::new(expansion), &|request: &Request| {
        let path = request.url().path();
        assert_eq!(request.url().host(), "example.com");
        Ok(match pages.iter().find(|page| page.0 == path) {
            Some((_, text)) => Response::new(200, *text),
            None if path.ends_with(".png") => Response::new(200, PNG),
            None => Response::new(404, "<html>Not found"),
        })
    })
}

fn snapshot(index: &str, pages: &[(&str, &str)]) -> Snapshot {
    load(Expansion::new(&on_the_web(index), &Options::new()), pages)
}

/// One document, in a folder called `t-llms`.
fn simple(text: &str) -> Snapshot {
    snapshot("# T\n## Docs\n- [A](a.md)\n", &[("/a.md", text)])
}

fn save(snapshot: &Snapshot, test: &str) -> PathBuf {
    snapshot.write(scratch(test), OnCollision::Fail).unwrap()
}
