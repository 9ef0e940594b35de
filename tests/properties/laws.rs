//! What holds for any text. The property tests and the fuzz targets both assert these.

use std::ops::Range;

use llms_txt::editor::{Encoding, LineIndex, Symbol, outline, part_at};
use llms_txt::lint::{self, Code, Config, Diagnostic, Severity};
use llms_txt::write::{self, BuildError, Builder, Entry};
use llms_txt::{LlmsTxt, parse_lenient};

fn parse(text: &str) -> LlmsTxt {
    parse_lenient(text).unwrap()
}

/// Title, summary, sections and entries.
fn meaning(doc: &LlmsTxt) -> String {
    let sections = doc.all_sections().map(|section| {
        let entries = section
            .entries()
            .map(|it| (it.name(), it.url(), it.notes()));
        (
            section.name(),
            section.is_optional(),
            entries.collect::<Vec<_>>(),
        )
    });
    format!(
        "{:?}",
        (doc.title(), doc.summary(), sections.collect::<Vec<_>>())
    )
}

/// Each span lies on character boundaries, within `outer` and after the one before.
#[track_caller]
fn assert_in_order(text: &str, outer: Range<usize>, spans: impl IntoIterator<Item = Range<usize>>) {
    let mut end = outer.start;
    for span in spans {
        assert!(
            end <= span.start && span.end <= outer.end && text.get(span.clone()).is_some(),
            "{span:?} in {outer:?} of {text:?}"
        );
        end = span.end;
    }
}

/// Spans are in bounds, in order and on character boundaries.
pub fn spans_are_sound(text: &str) {
    let (doc, all) = (parse(text), 0..text.len());
    assert_eq!(doc.source(), text);
    assert_in_order(
        text,
        all.clone(),
        [doc.title_span(), doc.summary_span(), doc.details_span()]
            .into_iter()
            .flatten(),
    );
    assert_in_order(
        text,
        all.clone(),
        doc.all_sections().map(|section| section.span()),
    );
    assert_in_order(text, all.clone(), doc.links().map(|link| link.span()));
    assert_eq!(
        doc.all_sections()
            .map(|it| it.entries().len())
            .sum::<usize>(),
        doc.entries().len()
    );
    for section in doc.all_sections() {
        let mut parts: Vec<_> = section
            .entries()
            .map(|it| it.span())
            .chain(section.prose_spans())
            .collect();
        parts.sort_by_key(|span| span.start);
        assert_in_order(text, section.span(), parts);
        assert!(
            section
                .entries()
                .all(|entry| entry.section().span() == section.span())
        );
    }
    doc.links()
        .for_each(|link| assert_in_order(text, 0..link.span().end, [link.name_span()]));
    let mut links = doc.links();
    for entry in doc.entries() {
        assert_in_order(
            text,
            entry.span(),
            [
                entry.label_span(),
                Some(entry.link_span()),
                entry.notes_span(),
            ]
            .into_iter()
            .flatten(),
        );
        assert_in_order(text, entry.span(), [entry.name_span()]);
        // The URL of a reference link stands in its definition.
        let is_reference =
            text[entry.link_span()].ends_with(']') && text[entry.link_span()].starts_with('[');
        let outer = if is_reference {
            0..text.len()
        } else {
            entry.link_span()
        };
        assert_in_order(text, outer, [entry.url_span()]);
        assert!(!entry.url().is_empty() && part_at(&doc, entry.span().start).is_some());
        assert!(
            links.any(|link| link.url_span() == entry.url_span()),
            "{entry:?} in {text:?}"
        );
    }
    assert_symbols(text, all, &outline(&doc));
}

fn assert_symbols(text: &str, outer: Range<usize>, symbols: &[Symbol<'_>]) {
    for symbol in symbols {
        assert!(!symbol.name.trim().is_empty(), "{text:?}");
        assert_in_order(text, outer.clone(), [symbol.span.clone()]);
        assert_in_order(text, symbol.span.clone(), [symbol.name_span.clone()]);
        assert_symbols(text, symbol.span.clone(), &symbol.children);
    }
}

/// A BOM and the kind of line end change nothing.
pub fn saving_changes_nothing(text: &str) {
    let text = text.replace('\r', "\n");
    let expected = meaning(&parse(&text));
    for saved in [
        format!("\u{FEFF}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
    ] {
        assert_eq!(meaning(&parse(&saved)), expected, "{saved:?}");
    }
}

/// Positions agree with a plain count, and lead back to their offsets.
pub fn positions_round_trip(text: &str) {
    for encoding in [Encoding::Utf8, Encoding::Utf16, Encoding::Chars] {
        let width = |character: char| match encoding {
            Encoding::Utf8 => character.len_utf8(),
            Encoding::Utf16 => character.len_utf16(),
            Encoding::Chars => 1,
        };
        let index = LineIndex::new(text, encoding);
        let (mut line, mut column) = (0, 0);
        for (at, character) in text.char_indices().chain([(text.len(), '.')]) {
            if character == '\n' && text[..at].ends_with('\r') {
                continue;
            }
            let position = index.position(at);
            assert_eq!(
                (position.line, position.column, index.offset(position)),
                (line, column, at),
                "{text:?}"
            );
            (line, column) = if matches!(character, '\n' | '\r') {
                (line + 1, 0)
            } else {
                (line, column + width(character))
            };
        }
    }
}

/// The preview has no tag but its own, each is closed, and no link has an active scheme.
pub fn preview_is_inert(text: &str) {
    const TAGS: &str =
        "a blockquote code em h1 h2 h3 h4 h5 h6 li ol p pre strong table td th tr ul";
    let page = write::preview(&parse(text));
    let body = page
        .split_once("<body dir=\"auto\">")
        .unwrap()
        .1
        .strip_suffix("</body>\n</html>\n")
        .unwrap();
    let mut open = Vec::new();
    for tag in body
        .split('<')
        .skip(1)
        .map(|rest| rest.split_once('>').unwrap().0)
    {
        let (name, attribute) = tag.split_once(' ').unwrap_or((tag, ""));
        match name.strip_prefix('/') {
            Some(name) => assert_eq!(open.pop(), Some(name), "{text:?}"),
            None if name == "hr" || name == "br" => {}
            None => open.push(TAGS.split(' ').find(|&known| known == name).expect(tag)),
        }
        if !attribute.is_empty() {
            let value = attribute
                .strip_prefix(if name == "a" { "href=\"" } else { "start=\"" })
                .expect(tag);
            assert_eq!(value.find('"'), Some(value.len() - 1));
            let url = value
                .trim_start_matches(|c| c <= ' ')
                .replace(['\t', '\n', '\r'], "")
                .to_lowercase();
            assert!(
                !url.starts_with("javascript:") && !url.starts_with("data:"),
                "{text:?}"
            );
        }
    }
    assert_eq!(open, [""; 0], "{text:?}");
}

/// Each word of the details and the prose is still there, in order.
fn assert_keeps_prose(before: &LlmsTxt, after: &str) {
    let prose = before
        .details()
        .into_iter()
        .chain(before.all_sections().flat_map(|it| it.prose()));
    for part in prose {
        let mut rest = after;
        for word in part.split(|c: char| !c.is_alphanumeric()) {
            rest = rest
                .split_once(word)
                .unwrap_or_else(|| panic!("{word:?} of {:?}", before.source()))
                .1;
        }
    }
}

/// Formatting keeps meaning and prose, and formatting again changes nothing.
pub fn format_keeps_meaning(text: &str) {
    let doc = parse(text);
    let formatted = parse(&write::format(&doc));
    assert_eq!(meaning(&formatted), meaning(&doc), "{text:?}");
    assert_keeps_prose(&doc, formatted.source());
    assert_eq!(write::format(&formatted), formatted.source(), "{text:?}");
}

/// A fix removes its finding and adds no error; safe ones keep meaning and prose. Of each code, the
/// first `most` fixes are tried on their own.
pub fn fixes_mend(text: &str, most: usize) {
    let doc = parse(text);
    let found = lint::lint(&doc);
    let count =
        |found: &[Diagnostic], code: Code| found.iter().filter(|it| it.code() == code).count();
    let errors = |found: &[Diagnostic]| {
        found
            .iter()
            .filter(|it| it.severity() == Severity::Error)
            .count()
    };
    for diagnostic in &found {
        assert_in_order(text, 0..text.len(), [diagnostic.span()]);
    }
    for &code in Code::ALL {
        for fix in found
            .iter()
            .filter(|it| it.code() == code)
            .filter_map(|it| it.fix())
            .take(most)
        {
            assert_in_order(
                text,
                0..text.len(),
                fix.edits().iter().map(|edit| edit.span.clone()),
            );
            let fixed = parse(&fix.apply(text));
            let left = lint::lint(&fixed);
            assert!(
                count(&left, code) < count(&found, code),
                "{code} stays in {text:?} after {fix:?}"
            );
            assert!(
                errors(&left) <= errors(&found),
                "{fix:?} adds an error to {text:?}"
            );
            if fix.is_safe() {
                assert_only_mended(&doc, &fixed);
            }
        }
    }
    let fixed = lint::fix(doc.clone(), &Config::new());
    assert_only_mended(&doc, &fixed);
    assert_keeps_prose(&doc, fixed.source());
}

/// `after` reads like `before`, but for the slashes of URLs and for entries labelled only `URL`.
fn assert_only_mended(before: &LlmsTxt, after: &LlmsTxt) {
    let outline = |doc: &LlmsTxt| {
        let sections = doc
            .all_sections()
            .map(|it| (it.name(), it.is_optional(), it.entries().len()));
        format!(
            "{:?}",
            (doc.title(), doc.summary(), sections.collect::<Vec<_>>())
        )
    };
    let text = before.source();
    assert_eq!(outline(after), outline(before), "{text:?}");
    for (old, new) in before.entries().zip(after.entries()) {
        let [old_url, new_url] = [old, new].map(|it| it.url().replace(['/', '\\'], ""));
        assert_eq!((new_url, new.notes()), (old_url, old.notes()), "{text:?}");
        let is_renamed = ["url", "link", "href"].contains(&&*old.name().to_lowercase())
            && new.heading().or(new.section().name()) == Some(new.name());
        assert!(is_renamed || new.name() == old.name(), "{text:?}");
    }
}

/// What the builder writes from title, summary, details, section, name, URL and notes reads back.
pub fn built_text_reads_back(parts: [&str; 7]) -> Option<LlmsTxt> {
    let [title, summary, details, section, name, url, notes] = parts;
    fn trim(text: &str) -> &str {
        text.trim_matches(|c: char| c.is_whitespace() || c == '\u{FEFF}' || c == '\u{200B}')
    }
    let line = |text: &str| {
        trim(text)
            .split_ascii_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let lines = |text: &str| {
        trim(text)
            .replace("\r\n", "\n")
            .split(['\n', '\r'])
            .map(line)
            .collect::<Vec<_>>()
            .join("\n")
    };
    let entry = Entry::new(name, url).notes(notes);
    let builder = Builder::new(title).summary(summary).details(details);
    let doc = match builder.section(section, [entry.clone(), entry]).build() {
        Ok(doc) => parse(doc.source()),
        Err(error) => {
            let has_cause = match error {
                BuildError::EmptyTitle => trim(title).is_empty(),
                BuildError::EmptyUrl(_) => trim(url).is_empty(),
                _ => {
                    details.contains("<!--")
                        && [section, name, url, notes]
                            .iter()
                            .any(|it| it.contains("--"))
                }
            };
            assert!(has_cause, "{error} for {parts:?}");
            return None;
        }
    };
    let header = [doc.title(), doc.summary()].map(Option::unwrap_or_default);
    assert_eq!(header, [line(title), lines(summary)], "{parts:?}");
    assert_eq!(
        lines(doc.details().unwrap_or_default()),
        lines(details),
        "{parts:?}"
    );
    assert_eq!(
        doc.all_sections().map(|it| it.name()).collect::<Vec<_>>(),
        [Some(&*line(section))],
        "{parts:?}"
    );
    let entries: Vec<_> = doc
        .entries()
        .map(|it| [it.name(), it.url(), it.notes().unwrap_or_default()])
        .collect();
    assert_eq!(
        entries,
        [[&line(name), trim(url), &line(notes)]; 2],
        "{parts:?}"
    );
    Some(doc)
}
