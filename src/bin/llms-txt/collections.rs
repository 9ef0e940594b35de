//! `llms-txt export` and `llms-txt import`

use llms_txt::collection::{self, Export, FORMAT_VERSION, Item, OnCollision};

use crate::args::{Args, Command, Flag};
use crate::failure::{Failure, Outcome, printable, say};
use crate::online::{self, Source, ctx, report_entries, report_over_limit};
use crate::output;

const ON_COLLISION: Flag = Flag::valued(
    "on-collision",
    "fresh|fail|replace",
    "What to do if the folder's name is taken (default fresh)",
);
const MAX_IMAGES: Flag = Flag::valued(
    "max-images",
    "N",
    "The images to copy for one document (default 100)",
);

pub const EXPORT: Command = Command {
    name: "export",
    operands: &["SOURCE", "PARENT"],
    about: "Save an index's documents and images as a folder in PARENT, and print its path\n\n\
            Entries that fail are listed on stderr. If all do, no folder is made and it exits with 1.",
    flags: &[ctx::SELECTION, &[ON_COLLISION, MAX_IMAGES], online::FLAGS],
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
    let max_images = args.get(&MAX_IMAGES)?;
    let mut source = Source::open(args, &args.operands[0])?;
    if let Some(count) = max_images {
        source.client.options = source.client.options.max_images(count);
    }
    if online::report_changes(&args.operands[0], &source.client.options) {
        // A copy would get fresh checksums, and so pass for intact.
        return Err(Failure::Failed(
            "the collection does not match its checksums, so it is not exported".into(),
        ));
    }
    source.client.is_offline = online::is_folder(&args.operands[0]);
    let expansion = ctx::expansion(args, &source)?;
    let snapshot = source.client.run(match source.client.is_offline {
        true => Export::from_folder(expansion),
        false => Export::new(expansion),
    })?;
    let context = snapshot.context();
    report_entries(&context.warnings, &context.failures);
    ctx::require_selected(args, context)?;
    for error in snapshot.missing_images() {
        say(format_args!("image not copied: {error}"));
    }
    let folder = snapshot.write(&args.operands[1], on_collision);
    let folder = folder.map_err(|error| Failure::Failed(error.to_string()))?;
    output::print(format_args!("{}\n", folder.display()))?;
    report_over_limit(args, context.over_limit)
}

fn import(args: &Args) -> Outcome {
    let collection = collection::import(&args.operands[0], &online::options(args, None)?);
    let collection = collection.map_err(|error| Failure::Failed(error.to_string()))?;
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
