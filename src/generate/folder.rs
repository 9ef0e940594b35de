//! Reads a site from a folder, and saves its twins there.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::thread;

use super::files::Files;
use super::page::Page;
use super::{Generator, Reason, Site, path, read, sort};
use crate::MAX_INPUT_BYTES;

/// Twins wait in this folder until it is known which pages are listed. That keeps them out of
/// memory, and no reader sees one half written. What a killed run leaves here, the next clears.
const WAITING_ROOM: &str = ".llms-txt-twins";

/// Each thread holds one whole page, so this bounds the memory.
const MOST_THREADS: usize = 8;

/// Pages differ much in size, so a thread may get this far ahead of the others.
const PAGES_AHEAD: usize = 32;

impl Generator {
    /// Reads the pages in and beneath `folder`, and saves their [twins](Self::twins) if asked to.
    /// Unless [full text](Self::full_text) is wanted, no page's text stays in memory. Up to
    /// eight threads read the pages.
    ///
    /// It assumes that nobody rearranges the folder meanwhile.
    ///
    /// # Errors
    ///
    /// `folder` itself cannot be read. What fails within it is among the [`Site::failures`].
    pub fn folder(&self, folder: impl AsRef<Path>) -> io::Result<Site> {
        let root = folder.as_ref();
        let Listing {
            files,
            unseen,
            failures,
        } = Listing::of(root)?;
        let files = Files::new(self, files, unseen);
        let room = WaitingRoom::new(root, self.makes_twins);
        let read = |path: &str| read_text(&root.join(&path[1..])).map(Cow::Owned);
        let read_page = |id: usize| {
            let mut reading = read::page(self, &files, id, &read);
            room.put(id, &mut reading.page);
            reading
        };
        let (pages, menus) =
            in_parallel(files.pages.len(), read_page, |all| self.gather(&files, all));
        let mut site = Site::new(self, files, pages, menus);
        site.failures = failures;
        if self.makes_twins {
            room.settle(root, &mut site);
        }
        Ok(site)
    }
}

/// Gives `take` the result of `work` for each number below `count`, in order. Threads work a few
/// numbers ahead.
fn in_parallel<T: Send, R>(
    count: usize,
    work: impl Fn(usize) -> T + Sync,
    take: impl FnOnce(&mut dyn Iterator<Item = T>) -> R,
) -> R {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = cores.min(MOST_THREADS).min(count.div_ceil(PAGES_AHEAD));
    thread::scope(|scope| {
        let start = |first: usize| {
            let ((sender, receiver), work) = (mpsc::sync_channel(PAGES_AHEAD), &work);
            let run = move || {
                (first..count)
                    .step_by(threads)
                    .try_for_each(|it| sender.send(work(it)).ok())
            };
            // If no thread can be started, the channel closes, and the work is done below.
            let _ = thread::Builder::new().spawn_scoped(scope, run);
            receiver
        };
        let receivers: Vec<_> = (0..threads).map(start).collect();
        take(&mut (0..count).map(|it| receivers[it % threads].recv().unwrap_or_else(|_| work(it))))
    })
}

/// What a walk through the folder found.
#[derive(Default)]
struct Listing {
    files: BTreeSet<String>,
    unseen: Vec<(String, Reason)>,
    failures: Vec<(String, io::Error)>,
}

impl Listing {
    fn of(root: &Path) -> io::Result<Listing> {
        let mut listing = Listing::default();
        let mut folders = Vec::new();
        listing.open(root, "", &mut folders)?;
        while let Some(folder) = folders.pop() {
            if let Err(error) = listing.open(&root.join(&folder[1..]), &folder, &mut folders) {
                listing.failures.push((folder, error));
            }
        }
        listing.unseen.sort();
        listing.failures.sort_by(|one, other| one.0.cmp(&other.0));
        Ok(listing)
    }

    fn open(&mut self, place: &Path, folder: &str, folders: &mut Vec<String>) -> io::Result<()> {
        for entry in fs::read_dir(place)? {
            let entry = entry?;
            let (kind, name) = (entry.file_type()?, entry.file_name());
            let path = format!("{folder}/{}", name.display());
            let reason = sort::by_name(path::last_part(&path));
            let is_folder = kind.is_dir() || (kind.is_symlink() && entry.path().is_dir());
            let mut fail = |why: &str| self.failures.push((path.clone(), io::Error::other(why)));
            if name == WAITING_ROOM {
                continue;
            } else if !is_folder && !path::is_page(&path) {
                self.files.insert(path);
            } else if let Some(reason @ (Reason::Hidden | Reason::Asset)) = reason {
                self.unseen.push((path, reason));
            } else if name.to_str().is_none() {
                fail("its name is not UTF-8");
            } else if kind.is_symlink() && !entry.path().exists() {
                fail("it is a symlink that leads nowhere");
            } else if kind.is_symlink()
                && path::is_index(&path)
                && is_page_within(place, &entry.path())
            {
                self.files.insert(path);
            } else if kind.is_symlink() {
                self.unseen.push((path, Reason::Symlink));
            } else if is_folder {
                folders.push(path);
            } else if kind.is_file() {
                self.files.insert(path);
            } else {
                // Opening a FIFO could block for ever.
                fail("it is not a regular file");
            }
        }
        Ok(())
    }
}

/// Whether the symlink `link` leads to a page in the same `folder`, as an `index.html` may.
fn is_page_within(folder: &Path, link: &Path) -> bool {
    let Ok((folder, target)) = folder
        .canonicalize()
        .and_then(|it| Ok((it, link.canonicalize()?)))
    else {
        return false;
    };
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    target.parent() == Some(&folder)
        && target.is_file()
        && path::is_page(&name)
        && sort::by_name(&name).is_none()
}

fn read_text(path: &Path) -> io::Result<String> {
    let file = File::open(path)?;
    let length = file.metadata()?.len();
    if length > MAX_INPUT_BYTES as u64 {
        let limit = MAX_INPUT_BYTES >> 20;
        return Err(io::Error::other(format!(
            "it is over the limit of {limit} MiB"
        )));
    }
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(length).read_to_end(&mut bytes)?;
    String::from_utf8(bytes).map_err(|error| {
        let at = error.utf8_error().valid_up_to();
        io::Error::new(
            io::ErrorKind::InvalidData,
            format!("it is not UTF-8 at byte {at}"),
        )
    })
}

struct WaitingRoom(PathBuf);

impl WaitingRoom {
    fn new(root: &Path, is_needed: bool) -> WaitingRoom {
        let room = root.join(WAITING_ROOM);
        // If this fails, so does each twin, and is reported then.
        if is_needed {
            let _ = fs::remove_dir_all(&room);
            let _ = fs::create_dir(&room);
        }
        WaitingRoom(room)
    }

    fn seat(&self, id: usize) -> PathBuf {
        self.0.join(id.to_string())
    }

    /// Moves the page's new twin from memory to the disk.
    fn put(&self, id: usize, page: &mut Page) {
        let Some(text) = page.new_twin.take() else {
            return;
        };
        match File::create_new(self.seat(id))
            .and_then(|mut it| io::Write::write_all(&mut it, text.as_bytes()))
        {
            Ok(()) => page.has_waiting_twin = true,
            Err(error) => lose_twin(page, error),
        }
    }

    /// Puts the twins of listed pages in their places, and deletes those that nothing links to.
    fn settle(self, root: &Path, site: &mut Site) {
        for (id, page) in site.pages.iter_mut().enumerate() {
            let is_listed = page.left_out.is_none();
            if let Some(twin) = page
                .twin
                .clone()
                .filter(|_| is_listed && page.has_waiting_twin)
            {
                let place = root.join(&twin[1..]);
                // A symlink, a folder, or a file whose name differs only in case may be there.
                if page.own_twin.is_none() && place.symlink_metadata().is_ok() {
                    page.twin = None;
                } else if let Err(error) = fs::rename(self.seat(id), place) {
                    lose_twin(page, error);
                } else {
                    site.written.push(twin[1..].to_owned());
                }
            }
            // Another run may want a page that these globs exclude.
            let is_spared = page.left_out == Some(Reason::Excluded) || !page.failures.is_empty();
            let is_linked = is_listed && page.twin == page.own_twin;
            if let Some(twin) = page.own_twin.clone().filter(|_| !is_spared && !is_linked) {
                match fs::remove_file(root.join(&twin[1..])) {
                    Ok(()) => site.deleted.push(twin[1..].to_owned()),
                    Err(error) => page.failures.push((twin, error)),
                }
            }
        }
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// Links to the page's HTML, since its twin could not be written.
fn lose_twin(page: &mut Page, error: io::Error) {
    page.failures
        .extend(page.twin.take().map(|twin| (twin, error)));
}
