//! `llms-txt export` and `llms-txt import`

use std::path::PathBuf;

use llms_txt::collection::{self, Changes, Export, FORMAT_VERSION, Item, OnCollision};
use llms_txt::fetch::{Error, Setting};

use crate::args::{Args, Command, Flag};
use crate::failure::{Failure, Outcome, printable, say};
use crate::online::{self, BEST_EFFORT, Source, ctx, report_entries, report_over_limit};
use crate::{input, output};

const ON_COLLISION: Flag = Flag::valued(
    "on-collision",
    "fresh|fail|replace",
    "What to do if the folder's name is taken (default fresh)",
);
const MAX_IMAGES: Flag = Flag::valued(
    "max-images",
    "N",
    "The most images to copy for one document (default 100)",
);

pub const EXPORT: Command = Command {
    name: "export",
    operands: &["SOURCE", "PARENT"],
    about: "Save an index's documents and images as a folder in PARENT, and print its path\n\n\
            Entries that fail are listed on stderr. It exits with 1 if a second try or a higher limit\n\
            could bring more from the site. If every entry fails, no folder is made.\n\n\
            --on-collision replace updates an earlier export of the same index. It downloads only\n\
            what has changed, keeps the old copy of a page that fails, and refuses a folder in\n\
            which files were added or edited.",
    flags: &[
        ctx::SELECTION,
        &[ON_COLLISION, MAX_IMAGES, BEST_EFFORT],
        online::FLAGS,
    ],
    appendix: None,
    run: export,
};

pub const IMPORT: Command = Command {
    name: "import",
    operands: &["PATH"],
    about: "List a local index or collection, and verify its checksums\n\n\
            Each line has a path or URL, a tab and a name. It makes no request, and exits with 1\n\
            if a file is changed or missing.",
    flags: &[&[output::OUTPUT], online::SIZE_FLAGS],
    appendix: None,
    run: import,
};

fn export(args: &Args) -> Outcome {
    let on_collision: OnCollision = args.get(&ON_COLLISION)?.unwrap_or_default();
    let (max_images, parent) = (args.get(&MAX_IMAGES)?, &args.operands[1]);
    let (mut source, is_changed) = Source::open_saved(args, &args.operands[0], false)?;
    if is_changed {
        // A copy would get fresh checksums, and so pass for intact.
        return Err(Failure::failed(
            "the collection does not match its checksums, so it is not exported",
        ));
    }
    if let Some(count) = max_images {
        source.client.options = source.client.options.max_images(count);
    }
    source.client.is_offline = online::is_folder(&args.operands[0]);
    let expansion = ctx::expansion(args, &source)?;
    let mut export = match source.client.is_offline {
        true => Export::from_folder(expansion),
        false => Export::new(expansion),
    };
    if on_collision == OnCollision::Replace {
        export = export.refresh(parent).map_err(Failure::failed)?;
    }
    let snapshot = source.client.run(export)?;
    let context = snapshot.context();
    report_entries(&context.warnings, &context.failures);
    ctx::require_selected(args, context)?;
    for error in snapshot.missing_images() {
        say(format_args!("could not load an image: {error}"));
    }
    let folder = match on_collision {
        OnCollision::Replace => snapshot.replace(parent).map(report_changes),
        _ => snapshot.write(parent, on_collision),
    };
    output::print(format_args!(
        "{}\n",
        folder.map_err(Failure::failed)?.display()
    ))?;
    online::conclude(args, context, context.documents().count())?;
    // Whoever sets `--max-images` has asked for only that many.
    let is_wanted =
        |error: &Error| max_images.is_none() || error.setting() != Some(Setting::MaxImages);
    match snapshot.image_outages().any(is_wanted) && !args.is_on(&BEST_EFFORT) {
        true => Err(Failure::failed(
            "some images did not load, so the result is incomplete, which --best-effort accepts",
        )),
        false => Ok(()),
    }
}

/// Says what a replacement changed, and gives its folder.
fn report_changes(changes: Changes) -> PathBuf {
    for failure in &changes.old {
        say(format_args!(
            "{}: kept the old copy from the earlier export",
            failure.listing.link
        ));
    }
    say(format_args!("documents: {changes}"));
    changes.folder
}

fn import(args: &Args) -> Outcome {
    let collection = collection::import(&args.operands[0], &online::options(args, None)?);
    let collection = collection.map_err(Failure::failed)?;
    collection
        .files
        .iter()
        .for_each(|file| input::note_read(file));
    output::emit(args, |out| {
        collection.items.iter().try_for_each(|item| {
            let (place, name) = match item {
                Item::Local { path, name, .. } => (path.as_str(), name),
                Item::Reference { url, name, .. } => (url.as_str(), name),
                _ => return Ok(()),
            };
            writeln!(out, "{}\t{}", printable(place), printable(name))
        })
    })?;
    if let Some(version) = collection.format_version.filter(|&it| it > FORMAT_VERSION) {
        say(format_args!(
            "the collection has format version {version}, and this release knows only {FORMAT_VERSION}; update llms-txt"
        ));
    }
    report_entries(&collection.warnings, &collection.rejected);
    collection.mismatches.iter().for_each(say);
    let within_limit = report_over_limit(args, collection.over_limit);
    match collection.verified {
        _ if !collection.mismatches.is_empty() => return Err(Failure::Reported),
        Some(count) => say(format_args!("{count} files match their checksums")),
        None => say("there are no checksums to verify"),
    }
    within_limit
}
