//! `llms-txt generate`

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use llms_txt::generate::{Generator, Reason, Site};
use llms_txt::write::NotAnIndex;
use llms_txt::{LlmsTxt, Url, full};

use crate::args::{Args, Command, Flag};
use crate::failure::{Failure, Outcome, say};
use crate::input::{self, Input};
use crate::online::{self, progress};
use crate::output::{self, OUTPUT};

const BASE_URL: Flag = Flag::valued("base-url", "URL", "Where DIR is published (required)");
const TITLE: Flag = Flag::valued("title", "TEXT", "The title (default: from the home page)");
const SUMMARY: Flag = Flag::valued(
    "summary",
    "TEXT",
    "The summary (default: from the home page)",
);
const INCLUDE: Flag = Flag::valued(
    "include",
    "GLOB",
    "List only pages whose whole path, URL or name matches; * is any text (repeatable)",
);
const EXCLUDE: Flag = Flag::valued("exclude", "GLOB", "Leave out pages that match (repeatable)");
const TWINS: Flag = Flag::switch(
    "twins",
    "Write PAGE.html.md beside each HTML page that has no Markdown, and link to it",
);
const FULL: Flag = Flag::valued("full", "FILE", "Also write the text of all pages to FILE");
const UPDATE: Flag = Flag::valued(
    "update",
    "FILE",
    "Add new pages to the index FILE, and remove those that are gone",
);

pub const COMMAND: Command = Command {
    name: "generate",
    operands: &["DIR"],
    about: "Make an index of the HTML and Markdown pages in a folder\n\n\
            It makes no request. If a page cannot be read, the rest is written and the exit is 1.\n\
            -o replaces its FILE, even an index that was written by hand. To keep that, use --update,\n\
            which changes its FILE in place unless -o says where the result goes.",
    flags: &[&[
        BASE_URL, TITLE, SUMMARY, INCLUDE, EXCLUDE, TWINS, FULL, UPDATE, OUTPUT,
    ]],
    appendix: None,
    run,
};

fn run(args: &Args) -> Outcome {
    let folder = Path::new(&args.operands[0]);
    let base = online::base_url(args)?.ok_or_else(|| {
        Failure::usage("`generate` needs --base-url, the URL at which DIR is published")
    })?;
    let base = base.join(".").map_err(Failure::usage)?;
    let mut generator = generator(args, &base)?;
    let old = args.value(&UPDATE).map(read_index).transpose()?;
    let root = fs::canonicalize(folder).map_err(|error| Failure::about(folder.display(), error))?;
    for path in outputs(args, &root, &base, old.as_ref())? {
        generator = generator.output(&path);
    }

    let site = generator.folder(folder);
    progress::clear();
    let site = site.map_err(|error| Failure::about(folder.display(), error))?;
    report(folder, &site);
    const HINT: &str = "a pattern must match a whole path, URL or name, as 'guide/*' does";
    let has_excluded = site.left_out().any(|(_, it)| it == Reason::Excluded);
    if site.listed().next().is_none() {
        let why = match has_excluded {
            true => format!("no page matches --include and --exclude; {HINT}"),
            false => "it has no HTML or Markdown page to list".to_owned(),
        };
        return Err(Failure::about(folder.display(), why));
    }
    if args.value(&EXCLUDE).is_some() && !has_excluded {
        say(format_args!("--exclude left out no page; {HINT}"));
    }
    // An output may also be a hard link to a page.
    site.listed()
        .for_each(|page| input::note_read(&folder.join(page)));

    if let Some((path, text)) = args.value(&FULL).map(Path::new).zip(site.full_text()) {
        if input::was_read(path) {
            return Err(would_replace(path));
        }
        output::replace(path, |out| out.write_all(text.as_bytes()))?;
    }
    match old {
        Some(old) => update(args, &site, &old)?,
        None => output::emit(args, source(&site.index().map_err(Failure::failed)?))?,
    }
    site.failures()
        .next()
        .map_or(Ok(()), |_| Err(Failure::Reported))
}

fn generator(args: &Args, base: &Url) -> Outcome<Generator> {
    let mut generator = Generator::new(base)
        .twins(args.is_on(&TWINS))
        .full_text(args.value(&FULL).is_some());
    if args
        .get::<String>(&TITLE)?
        .is_some_and(|title| title.trim().is_empty())
    {
        return Err(Failure::usage("--title must not be empty"));
    }
    for (flag, set) in [
        (TITLE, Generator::title as fn(_, String) -> _),
        (SUMMARY, Generator::summary),
        (INCLUDE, Generator::include),
        (EXCLUDE, Generator::exclude),
    ] {
        generator = args.all(&flag)?.into_iter().fold(generator, set);
    }
    Ok(match io::stderr().is_terminal() {
        true => generator.on_progress(|done, total, page| progress::line(done, total, page)),
        false => generator,
    })
}

fn read_index(path: &std::ffi::OsStr) -> Outcome<Input> {
    let input = Input::read(path)?;
    input.require_name_of_index()?;
    match NotAnIndex::of(&input.doc) {
        Some(error) => Err(Failure::about(&input.name, error)),
        None => input.require_title().map(|()| input),
    }
}

/// The paths in the site of the files that this run writes. It fails, before anything is written,
/// if one would replace an HTML or Markdown file, or another output.
fn outputs(args: &Args, root: &Path, base: &Url, old: Option<&Input>) -> Outcome<Vec<String>> {
    let real = |flag: &Flag| {
        let path = args.value(flag).filter(|&path| path != "-").map(Path::new);
        let real = |path: &Path| real_path(path).map_err(|it| Failure::about(path.display(), it));
        path.map(real).transpose()
    };
    let (index, full, updated) = (real(&OUTPUT)?, real(&FULL)?, real(&UPDATE)?);
    let is_index = |path: &PathBuf| {
        [&index, &updated]
            .iter()
            .any(|it| it.as_ref() == Some(path))
            || path.ends_with("llms.txt")
    };
    if args.value(&FULL).is_some() && full.as_ref().is_none_or(is_index) {
        return Err(Failure::usage(
            "--full needs a file of its own, such as llms-full.txt",
        ));
    }
    let mut paths = Vec::new();
    for path in [&index, &full, &updated].into_iter().flatten() {
        let is_page = llms_txt::generate::is_page(&path.to_string_lossy());
        let is_taken = is_page && path.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
        if is_taken && Some(path) != updated.as_ref() && !is_earlier_output(path, base, old) {
            return Err(would_replace(path));
        }
        let inside = path.strip_prefix(root).ok().and_then(Path::to_str);
        paths.extend(inside.map(str::to_owned));
    }
    Ok(paths)
}

/// `path` without symlinks. Only its folder has to exist.
fn real_path(path: &Path) -> io::Result<PathBuf> {
    fs::canonicalize(path).or_else(|error| {
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        Ok(fs::canonicalize(folder)?.join(path.file_name().ok_or(error)?))
    })
}

/// Whether the file holds nothing but an index or the full text of the site at `base`, or is an
/// updated copy of the index `old`.
fn is_earlier_output(path: &Path, base: &Url, old: Option<&Input>) -> bool {
    let text = fs::read_to_string(path).unwrap_or_default();
    let is_own = |url: &str| url.starts_with(base.as_str());
    let split = full::split(&text);
    let is_full_text = split.pages().len() > 0
        && !split.header().is_empty()
        && split.pages().all(|page| page.url().is_some_and(is_own));
    let is_index = |doc: &LlmsTxt| {
        doc.entries().len() > 0
            && doc.entries().all(|entry| is_own(entry.url()))
            && doc
                .details()
                .is_none_or(|it| it.ends_with(&format!("`{base}`.")))
            && doc
                .all_sections()
                .all(|it| it.name().is_some() && it.prose().next().is_none())
    };
    let is_updated = |doc: &LlmsTxt| {
        old.is_some_and(|Input { doc: old, .. }| {
            let first = doc.entries().next().map(|it| it.url());
            doc.details() == old.details() && old.entries().any(|it| Some(it.url()) == first)
        })
    };
    is_full_text || llms_txt::parse(&text).is_ok_and(|doc| is_index(&doc) || is_updated(&doc))
}

fn would_replace(path: &Path) -> Failure {
    let why = "the output would replace this page; choose another name, or delete the file first";
    Failure::about(path.display(), why)
}

fn source(doc: &LlmsTxt) -> impl FnOnce(&mut dyn Write) -> io::Result<()> {
    |out| out.write_all(doc.source().as_bytes())
}

fn update(args: &Args, site: &Site, old: &Input) -> Outcome {
    let update = site
        .update(&old.doc)
        .map_err(|error| Failure::about(&old.name, error))?;
    let new = &update.document;
    let is_elsewhere = |path: &Path| {
        let output = args.value(&OUTPUT).map(|it| fs::canonicalize(it).ok());
        output.is_some_and(|output| output != fs::canonicalize(path).ok())
    };
    match old.path.as_deref().filter(|path| !is_elsewhere(path)) {
        Some(_) if *new == old.doc => {}
        Some(path) => output::replace(path, source(new))?,
        None => output::emit(args, source(new))?,
    }
    update
        .added
        .iter()
        .for_each(|url| say(format_args!("added {url}")));
    update
        .removed
        .iter()
        .for_each(|url| say(format_args!("removed {url}")));
    for (part, was, is) in [
        ("title", old.doc.title(), new.title()),
        ("summary", old.doc.summary(), new.summary()),
    ] {
        if was != is {
            say(format_args!("changed the {part}"));
        }
    }
    let (name, added, removed) = (&old.name, update.added.len(), update.removed.len());
    match *new == old.doc {
        true => say(format_args!("{name} is up to date")),
        false => say(format_args!("{name}: {added} added, {removed} removed")),
    }
    Ok(())
}

/// Names what failed, and counts what is left out, with an example for each reason.
fn report(folder: &Path, site: &Site) {
    for (path, error) in site.failures() {
        say(format_args!("{}: {error}", folder.join(path).display()));
    }
    let mut reasons = BTreeMap::new();
    for (path, reason) in site.left_out() {
        reasons.entry(reason).or_insert((0, path)).0 += 1;
    }
    for (reason, (count, example)) in &reasons {
        let more = if *count > 1 { ", ..." } else { "" };
        say(format_args!("left out {reason}: {count} ({example}{more})"));
    }
    let (written, deleted) = (site.twins_written().len(), site.twins_deleted().len());
    if written + deleted > 0 {
        say(format_args!("twins written: {written}, deleted: {deleted}"));
    }
    let (listed, left_out) = (site.listed().count(), site.left_out().count());
    say(format_args!("pages listed: {listed}, left out: {left_out}"));
}
