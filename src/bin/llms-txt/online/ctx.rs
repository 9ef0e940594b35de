//! `llms-txt ctx`

use std::path::{Path, PathBuf};
use std::{env, fs};

use llms_txt::check::LinkCheck;
use llms_txt::expand::{Context, Expansion, Format, Listing};
use llms_txt::fetch::{self, Folder};

use super::{BEST_EFFORT, Source, conclude, report_entries};
use crate::args::{Args, Command, Flag};
use crate::failure::{Failure, Outcome, say};
use crate::output;

const OPTIONAL: Flag = Flag::switch("optional", "Include the section Optional");
const SECTION: Flag = Flag::valued("section", "NAME", "Take only this section (repeatable)");
const INCLUDE: Flag = Flag::valued(
    "include",
    "GLOB",
    "Take only pages whose whole URL or title matches; * is any text (repeatable)",
);
const EXCLUDE: Flag = Flag::valued(
    "exclude",
    "GLOB",
    "Leave out pages whose whole URL or title matches (repeatable)",
);
/// The flags that [`expansion`] reads.
pub const SELECTION: &[Flag] = &[SECTION, INCLUDE, EXCLUDE];
const QUERY: Flag = Flag::valued(
    "query",
    "TEXT",
    "Print only the parts that best answer TEXT",
);
/// The budget of a query, unless `--max-tokens` is given.
const QUERY_TOKENS: usize = 8000;
const FORMAT: Flag = Flag::valued(
    "format",
    "ctx|xml|markdown",
    "The output's format (default ctx)",
);
const MAX_TOKENS: Flag = Flag::valued(
    "max-tokens",
    "N",
    "Fit the output into N tokens of four bytes (with --query, default 8000)",
);
const DEPTH: Flag = Flag::valued(
    "depth",
    "N",
    "Follow nested indexes N levels deep (default 0)",
);
const URLS: Flag = Flag::switch(
    "urls",
    "Add each document's URL, and make its links absolute",
);
const SIZES: Flag = Flag::switch(
    "sizes",
    "List the size of each section and document on stderr",
);
const STRICT: Flag = Flag::switch("strict", "Exit with 1 if any entry or checksum fails");
const NBDEV: Flag = Flag::valued(
    "save-nbdev-fname",
    "NAME",
    "Read pages from, and write NAME into, the project's _proc/",
);

pub const COMMAND: Command = Command {
    name: "ctx",
    operands: &["SOURCE"],
    about: "Expand an index into context for a language model\n\n\
            Entries that fail are listed on stderr. It exits with 1 if all of them do, or if a second\n\
            try or a higher limit could bring more from the index's own origin.",
    flags: &[
        SELECTION,
        &[
            OPTIONAL,
            QUERY,
            FORMAT,
            MAX_TOKENS,
            DEPTH,
            URLS,
            SIZES,
            STRICT,
            BEST_EFFORT,
            NBDEV,
            output::OUTPUT,
        ],
        super::FLAGS,
    ],
    appendix: None,
    run,
};

fn run(args: &Args) -> Outcome {
    let format: Format = args.get(&FORMAT)?.unwrap_or_default();
    let (max_tokens, depth) = (args.get(&MAX_TOKENS)?, args.get(&DEPTH)?);
    let query: Option<String> = args.get(&QUERY)?;
    let has_pages = max_tokens.is_some() || query.is_some() || args.is_on(&SIZES);
    let (mut source, is_changed) = Source::open_saved(args, &args.operands[0], has_pages)?;
    let nbdev = args
        .value(&NBDEV)
        .and_then(|name| Some((nbdev_folder()?, name)));
    if let Some((root, _)) = nbdev.as_ref().filter(|_| source.client.folder.is_none()) {
        // As `llms_txt2ctx` does, it looks there for the path of any listed URL.
        let folder = source
            .index
            .origins()
            .iter()
            .fold(Folder::new(root), Folder::at);
        source = source.with_folder(folder);
    }
    protect_listed_pages(args, &source);
    let mut expansion = expansion(args, &source)?.optional(args.is_on(&OPTIONAL));
    if query.is_some() {
        expansion = expansion.for_query();
    } else if has_pages {
        expansion = expansion.pages(true);
    }
    let expansion = expansion
        .depth(depth.unwrap_or(0))
        .source_urls(args.is_on(&URLS));
    let mut context = source.client.run(expansion)?;
    report_entries(&context.warnings, &context.failures);
    require_selected(args, &context)?;
    let all_failed = context.documents().next().is_none() && !context.failures.is_empty();
    if all_failed
        && (nbdev.is_some() || args.value(&output::OUTPUT).is_some_and(|path| path != "-"))
    {
        // An outage must not replace a good context with an empty one.
        return Err(Failure::Failed(
            "every entry failed, so no file was written".into(),
        ));
    }
    let loaded = context.documents().count();
    if let Some(query) = query.filter(|_| !all_failed) {
        let answer = context.query(&query, format, max_tokens.unwrap_or(QUERY_TOKENS));
        context = answer.map_err(|error| Failure::about("--query", error))?;
    } else if let Some(max_tokens) = max_tokens {
        fit(&mut context, format, max_tokens)?;
    }
    if args.is_on(&SIZES) {
        list_sizes(&context);
    }
    match nbdev {
        Some((root, name)) => save(root.join(name), &context, format)?,
        None => output::emit(args, |out| context.write(format, out))?,
    }
    let is_whole = !is_changed && context.failures.is_empty();
    conclude(args, &context, loaded)?;
    match args.is_on(&STRICT) && !is_whole {
        true => Err(Failure::Reported),
        false => Ok(()),
    }
}

/// Reads every local page that the index links to, selected or not, so that `-o` refuses to replace
/// it. A `.txt` file is exempt, since an index may well link to the context that is being written.
fn protect_listed_pages(args: &Args, source: &Source) {
    let is_page = |path: &Path| path.is_file() && path.extension().is_some_and(|it| it != "txt");
    if let Some(folder) = &source.client.folder
        && args
            .value(&output::OUTPUT)
            .map(Path::new)
            .is_some_and(is_page)
    {
        let check = LinkCheck::new(&source.index, &source.client.options);
        drop(fetch::run_serial(check, folder));
    }
}

fn fit(context: &mut Context, format: Format, max_tokens: usize) -> Outcome {
    let had_details = !context.details().is_empty();
    let omitted = context.fit(format, max_tokens);
    let omitted = omitted.map_err(|error| Failure::about("--max-tokens", error))?;
    if had_details && context.details().is_empty() {
        say("omitted the file's header to fit --max-tokens");
    }
    for Listing { link, name, .. } in omitted.iter().map(|document| &document.listing) {
        say(format_args!(
            "{link}: omitted \"{name}\" to fit --max-tokens"
        ));
    }
    Ok(())
}

/// Fails if `--include` and `--exclude` have left nothing.
pub fn require_selected(args: &Args, context: &Context) -> Outcome {
    let has_globs = args.value(&INCLUDE).or(args.value(&EXCLUDE)).is_some();
    if has_globs && context.documents().next().is_none() && context.failures.is_empty() {
        return Err(Failure::Failed(
            "no page matches --include and --exclude; a pattern must match a whole URL or title, as '*/guide/*' does".into(),
        ));
    }
    Ok(())
}

/// An expansion of what the flags of [`SELECTION`] choose.
pub fn expansion(args: &Args, source: &Source) -> Outcome<Expansion> {
    let doc = source.index.document();
    let mut expansion = Expansion::new(&source.index, &source.client.options);
    for name in args.all::<String>(&SECTION)? {
        if source.index.is_full() {
            return Err(Failure::Failed(
                "full text has no sections; choose its pages with --include".into(),
            ));
        }
        if doc.section(&name).is_none() {
            let names: Vec<_> = doc
                .all_sections()
                .filter_map(|section| section.name())
                .take(20)
                .collect();
            return Err(Failure::Failed(format!(
                "the index has no section `{name}`; it has: {}",
                names.join(", ")
            )));
        }
        expansion = expansion.section(name);
    }
    let expansion = args
        .all::<String>(&INCLUDE)?
        .into_iter()
        .fold(expansion, Expansion::include);
    Ok(args
        .all::<String>(&EXCLUDE)?
        .into_iter()
        .fold(expansion, Expansion::exclude))
}

/// `_proc` beside the nearest `pyproject.toml`.
fn nbdev_folder() -> Option<PathBuf> {
    let here = env::current_dir().unwrap_or_default();
    let project = here
        .ancestors()
        .find(|folder| folder.join("pyproject.toml").is_file());
    if project.is_none() {
        say("--save-nbdev-fname has no effect, since there is no pyproject.toml here or above");
    }
    Some(project?.join("_proc"))
}

/// Only when it prints does `llms_txt2ctx` end in a line feed.
fn save(path: PathBuf, context: &Context, format: Format) -> Outcome {
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder).map_err(|error| Failure::about(folder.display(), error))?;
    let mut text = context.display(format).to_string();
    if format == Format::Ctx {
        text.pop();
    }
    output::replace(&path, |out| out.write_all(text.as_bytes()))
}

fn list_sizes(context: &Context) {
    for section in &context.sections {
        say(format_args!(
            "{:>9} bytes  {}",
            section.size(),
            section.name.as_deref().unwrap_or("(no section)")
        ));
        for document in &section.documents {
            say(format_args!(
                "{:>9} bytes    {}",
                document.text.len(),
                document.listing.name
            ));
        }
    }
}
