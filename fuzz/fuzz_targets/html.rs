//! HTML tokens and conversion, judged by what a Markdown parser reads in the result.

#![no_main]

use libfuzzer_sys::fuzz_target;
use llms_txt::Url;
use llms_txt::expand::html_to_markdown;
use pulldown_cmark::{Event, Options, Parser, Tag};

fuzz_target!(|input: &str| {
    any_page_gives_plain_markdown(input);
    what_is_opaque_hides_its_content(input);
    // Markdown has no way to write the other control characters.
    if !input.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')) {
        text_stays_text(input);
        code_stays_as_it_is(input);
    }
});

fn events(markdown: &str) -> Parser<'_> {
    Parser::new_ext(
        markdown,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
    )
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

fn any_page_gives_plain_markdown(html: &str) {
    let base = Url::parse("https://user:secret@example.com/a/b").unwrap();
    let markdown = html_to_markdown(html, Some(&base));
    assert!(markdown.is_empty() || markdown.ends_with('\n'));
    assert!(markdown.len() <= 80 * html.len() + 1000);
    assert_eq!(
        markdown,
        html_to_markdown(html, Some(&base.without_credentials()))
    );
    for event in events(&markdown) {
        match event {
            Event::Html(raw) | Event::InlineHtml(raw) => assert_eq!(&*raw, "<br>", "{markdown}"),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                let scheme = url::Url::parse(&dest_url).map(|url| url.scheme().to_owned());
                assert!(
                    !matches!(scheme.as_deref(), Ok("javascript" | "data")),
                    "{markdown}"
                );
            }
            _ => {}
        }
    }
}

fn what_is_opaque_hides_its_content(input: &str) {
    for (open, end, close) in [
        ("<!-- ", "--", " -->"),
        ("<style>", "</style", "</STYLE >"),
        ("<span title=\"", "\"", "\">"),
    ] {
        if !input.to_ascii_lowercase().contains(end) {
            assert_eq!(
                html_to_markdown(&format!("a{open}{input}{close}b"), None),
                "ab\n"
            );
        }
    }
}

fn text_stays_text(text: &str) {
    // TeX is left as it is written.
    if ["$", "\\(", "\\[", "\\begin{"]
        .iter()
        .any(|open| text.contains(open))
    {
        return;
    }
    let markdown = html_to_markdown(&format!("<p>{}", escape(text)), None);
    let mut read = String::new();
    for event in events(&markdown) {
        match event {
            Event::Text(piece) => read.push_str(&piece),
            Event::Start(Tag::Paragraph) | Event::End(_) => {}
            other => panic!("{other:?} in {markdown}"),
        }
    }
    assert!(
        read.split_whitespace().eq(text.split_whitespace()),
        "{markdown}"
    );
}

fn code_stays_as_it_is(code: &str) {
    let code = format!("a\n{code}\nb\n");
    let html = format!("<blockquote><ol><li>c<pre>{}</pre>", escape(&code));
    let markdown = html_to_markdown(&html, None);
    let texts = events(&markdown).filter_map(|event| match event {
        Event::Text(piece) => Some(piece.into_string()),
        _ => None,
    });
    assert_eq!(texts.collect::<String>(), format!("c{code}"), "{markdown}");
}
