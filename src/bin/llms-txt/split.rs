//! `llms-txt split`

use std::ffi::OsString;
use std::path::Path;

use llms_txt::fetch::Folder;
use llms_txt::index::Index;
use llms_txt::write::JsonString;

use crate::args::{Args, Command};
use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::{online, output};

pub const COMMAND: Command = Command {
    name: "split",
    operands: &["SOURCE"],
    about: "Print the pages of an llms-full.txt as JSON\n\n\
            Each has its title, url, first line and text. A file with no layout is one page.\n\
            From a folder or a site's URL, it reads the llms-full.txt there.",
    flags: &[&[output::OUTPUT], online::FLAGS],
    appendix: None,
    run,
};

fn run(args: &Args) -> Outcome {
    let source = &args.operands[0];
    let (name, text) = if let Some(url) = online::as_url(source)? {
        online::read_full_text(args, url)?
    } else {
        let input = Input::read_as(&in_folder(source)?, Ok)?;
        (input.name, input.doc)
    };
    let full = llms_txt::full::split(&text);
    if full.pages().len() < 2 {
        // Any text at all is one page, so this may be an error page or an empty file.
        let doc = llms_txt::parse_lenient(&*text).map_err(|error| Failure::about(&name, error))?;
        drop(
            Index::new(doc)
                .full()
                .validate()
                .map_err(|error| Failure::about(&name, error))?,
        );
    }
    output::emit(args, |out| {
        write!(out, "[")?;
        for (index, page) in full.pages().enumerate() {
            write!(
                out,
                "{}\n  {{\"title\": {}, \"url\": {}, \"line\": {}, \"text\": {}}}",
                if index == 0 { "" } else { "," },
                JsonString::from(page.title()),
                JsonString::from(page.url()),
                page.line(),
                JsonString::from(page.text()),
            )?;
        }
        writeln!(out, "\n]")
    })
}

/// The `llms-full.txt` in `source` if that is a folder with one, or else `source` itself.
fn in_folder(source: &OsString) -> Outcome<OsString> {
    const NAME: &str = "llms-full.txt";
    let path = Path::new(source).join(NAME);
    if source == "-" || !path.exists() {
        return Ok(source.clone());
    }
    // A folder may come from anyone, so the file must not be a link out of it, or a pipe.
    let file = Folder::new(source).file(NAME);
    file.map_err(|error| Failure::about(path.display(), error))?;
    Ok(path.into())
}
