//! `checksums.sha256`, in the form that `sha256sum` writes and `sha256sum -c` reads.

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{self, BufReader};
use std::path::Path;

use super::files::{self, CHECKSUMS};
use super::sha256::Sha256;
use crate::fetch::Error;
use crate::parallel::in_parallel;

/// A file that is not as `checksums.sha256` says. It displays as `path: what is wrong`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch {
    /// The file's path in the folder.
    pub path: String,
    /// What is wrong with it.
    pub reason: String,
}

impl Mismatch {
    pub(super) fn new(path: &str, reason: impl Into<String>) -> Mismatch {
        Mismatch {
            path: path.to_owned(),
            reason: reason.into(),
        }
    }
}

impl std::fmt::Display for Mismatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.path, self.reason)
    }
}

/// `path` is of our own making, so it needs none of `sha256sum`'s escapes.
pub(super) fn line(hash: &str, path: &str) -> String {
    format!("{hash}  {path}\n")
}

/// The hash and the path on each line that is not blank, or else that line's number.
fn lines(text: &str) -> impl Iterator<Item = Result<(&str, &str), usize>> {
    let lines = text
        .trim_start_matches('\u{FEFF}')
        .lines()
        .zip(1_usize..)
        .filter(|(line, _)| !line.is_empty());
    lines.map(|(line, number)| {
        let (hash, rest) = line.split_once(' ').ok_or(number)?;
        let is_hash = hash.len() == 64 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        let path = rest
            .strip_prefix([' ', '*'])
            .filter(|_| is_hash)
            .ok_or(number)?;
        Ok((hash, path))
    })
}

/// The hash of each file that `text` lists, by its path.
pub(super) fn by_path(text: &str) -> HashMap<String, String> {
    let lines = lines(text).flatten();
    lines
        .map(|(hash, path)| (path.to_owned(), hash.to_owned()))
        .collect()
}

/// The same for the checksum file in `root`. It is empty if that cannot be read.
pub(super) fn read(root: &Path) -> HashMap<String, String> {
    by_path(&files::read(root, CHECKSUMS).unwrap_or_default())
}

/// Checks the files beneath `root` that its checksum file lists, and that it lists the `needed`
/// ones. Returns how many are intact, and those that are not.
pub(super) fn verify<'a>(
    root: &Path,
    needed: impl Iterator<Item = &'a str>,
) -> (usize, Vec<Mismatch>) {
    let text = match files::read(root, CHECKSUMS) {
        Ok(text) => text,
        Err(error) => return (0, vec![Mismatch::new(CHECKSUMS, error.reason())]),
    };
    let listed = lines(&text).map_while(Result::ok);
    let listed: Vec<_> = listed
        .map(|(hash, path)| (hash, path, files::find(root, path)))
        .collect();
    // Each file is read once, however often and in whatever spelling it is listed.
    let found: BTreeSet<_> = listed.iter().flat_map(|(_, _, file)| file).collect();
    let found = Vec::from_iter(found);
    let hashes: HashMap<_, _> = in_parallel(
        found.len(),
        |at| (found[at], hash(found[at])),
        |all| all.collect(),
    );
    let (mut intact, mut mismatches) = (0, Vec::new());
    for (expected, path, file) in &listed {
        match file.as_ref().and_then(|file| hashes[file].as_ref()) {
            Ok(hash) if hash.eq_ignore_ascii_case(expected) => intact += 1,
            Ok(_) => mismatches.push(Mismatch::new(path, "changed since its checksum was taken")),
            Err(error) => mismatches.push(Mismatch::new(path, error.reason())),
        }
    }
    if let Some(number) = lines(&text).find_map(Result::err) {
        let reason = format!("line {number} is not a checksum and a path");
        mismatches.push(Mismatch::new(CHECKSUMS, reason));
        return (intact, mismatches);
    }
    let unlisted =
        needed.filter(|path| files::find(root, path).is_ok_and(|file| !hashes.contains_key(&file)));
    mismatches
        .extend(unlisted.map(|path| Mismatch::new(path, format!("not listed in {CHECKSUMS}"))));
    (intact, mismatches)
}

fn hash(file: &Path) -> Result<String, Error> {
    let mut hash = Sha256::new();
    io::copy(
        &mut BufReader::with_capacity(64 << 10, File::open(file)?),
        &mut hash,
    )?;
    Ok(hash.finish())
}
