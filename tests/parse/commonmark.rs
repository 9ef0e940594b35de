//! The examples of the CommonMark spec, read from the folder in `LLMS_TXT_DATA`.
//!
//! Each test lists its deliberate differences by their line in `commonmark.jsonl`.

use llms_txt::{parse, write};

use crate::json::Json;

/// The line, Markdown and HTML of each example in `sections`.
fn examples(sections: &[&str]) -> Vec<(usize, String, String)> {
    let path = crate::data::data("vectors/commonmark.jsonl");
    let text = |example: &Json, key| {
        example[key]
            .text()
            .unwrap()
            .trim_end_matches('\n')
            .to_owned()
    };
    let all = std::fs::read_to_string(path).unwrap();
    let all = (1..).zip(all.lines().map(|line| Json::parse(line).unwrap()));
    let chosen = all.filter(|(_, example)| sections.contains(&&*text(example, "section")));
    chosen
        .map(|(line, example)| (line, text(&example, "markdown"), text(&example, "html")))
        .collect()
}

/// Asserts that the examples for which `compare` gives unequal values are exactly the `known` ones.
fn assert_differences(
    sections: &[&str],
    known: &[usize],
    compare: impl Fn(&str, &str) -> Option<[Vec<String>; 2]>,
) {
    let examples = examples(sections);
    let compared: Vec<_> = examples
        .iter()
        .filter_map(|(line, markdown, html)| Some((*line, markdown, compare(markdown, html)?)))
        .collect();
    let differing: Vec<_> = compared
        .iter()
        .filter(|(_, _, [ours, theirs])| ours != theirs)
        .collect();
    println!("{} compared; differing: {differing:#?}", compared.len());
    let mut known = known.to_vec();
    known.sort_unstable();
    assert_eq!(
        differing.iter().map(|(line, ..)| *line).collect::<Vec<_>>(),
        known
    );
    assert!(compared.len() > 3 * known.len());
}

fn unescape(html: &str) -> String {
    html.replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&quot;", "\"")
        .replace("&amp;", "&")
}

/// As the spec's HTML writes a URL.
fn percent_encode(url: &str) -> String {
    let is_kept = |byte: u8| byte.is_ascii_graphic() && !b"\"<>[\\]^`{|}".contains(&byte);
    url.bytes()
        .map(|byte| {
            if is_kept(byte) {
                char::from(byte).to_string()
            } else {
                format!("%{byte:02X}")
            }
        })
        .collect()
}

/// The text between each `open` and the next `close`.
fn between(html: &str, open: &str, close: &str) -> Vec<String> {
    html.split(open)
        .skip(1)
        .filter_map(|rest| Some(unescape(rest.split_once(close)?.0)))
        .collect()
}

/// Whether the example is one paragraph, and defines no reference link.
fn fits_an_item(markdown: &str, html: &str) -> bool {
    html.starts_with("<p>")
        && html.ends_with("</p>")
        && html.matches("<p>").count() == 1
        && !markdown.contains("]:")
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn links_have_the_same_urls() {
    let sections = [
        "Links",
        "Images",
        "Autolinks",
        "Code spans",
        "Backslash escapes",
        "Entity and numeric character references",
    ];
    let space_in_url = [30, 238, 258];
    let stray_bracket = [263];
    let link_in_image_is_kept = [270, 325];
    let raw_html_is_no_link = [94];
    let email_autolink = [354, 355];
    let bare_url = [361];
    assert_differences(
        &sections,
        &[
            &space_in_url[..],
            &stray_bracket,
            &link_in_image_is_kept,
            &raw_html_is_no_link,
            &email_autolink,
            &bare_url,
        ]
        .concat(),
        |markdown, html| {
            let doc = parse(format!("# T\n## S\n- {markdown}")).unwrap();
            let ours = doc.links().map(|link| percent_encode(link.url())).collect();
            let theirs = between(html, "<a href=\"", "\"")
                .into_iter()
                .filter(|url| !url.is_empty());
            fits_an_item(markdown, html).then(|| [ours, theirs.collect()])
        },
    );
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn escapes_and_references_give_the_same_text() {
    let sections = [
        "Backslash escapes",
        "Entity and numeric character references",
    ];
    let html5_names = [14];
    assert_differences(&sections, &html5_names, |markdown, html| {
        let doc = parse(format!("# T\n- [a](b): {markdown}")).unwrap();
        let notes = doc.entries().next()?.notes()?.to_owned();
        let text = html
            .strip_prefix("<p>")?
            .strip_suffix("</p>")
            .filter(|text| !text.contains('<'))?;
        let expected = if markdown.contains('\n') {
            text.replace('\n', " ")
        } else {
            text.to_owned()
        };
        Some([vec![notes], vec![unescape(&expected)]])
    });
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn headings_have_the_same_text() {
    assert_differences(&["ATX headings"], &[], |markdown, html| {
        let doc = parse(format!("# T\n\n{markdown}")).unwrap();
        let ours = doc
            .all_sections()
            .map(|section| section.name().unwrap().replace('*', ""));
        let theirs = between(&html.replace("h1>", "h2>"), "<h2>", "</h2>").into_iter();
        Some([
            ours.collect(),
            theirs
                .map(|text| {
                    text.replace("<em>", "")
                        .replace("</em>", "")
                        .replace('*', "")
                })
                .collect(),
        ])
    });
}

/// The preview of `markdown` in a section, without the page around it.
fn preview(markdown: &str) -> String {
    let page = write::preview(&parse(format!("# T\n## S\n{markdown}")).unwrap());
    let body = page.split_once("<h2>S</h2>\n").unwrap().1;
    body.strip_suffix("</body>\n</html>\n")
        .unwrap()
        .trim_end()
        .to_owned()
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn fences_hold_the_same_code() {
    let unclosed_is_text = [56, 57, 67, 69];
    let any_indentation = [64];
    assert_differences(
        &["Fenced code blocks"],
        &[&unclosed_is_text[..], &any_indentation].concat(),
        |markdown, html| {
            let words = |code: &str| code.split_whitespace().collect::<Vec<_>>().join(" ");
            let ours = between(&preview(markdown), "<pre>", "</pre>");
            let theirs = between(html, "<pre><code", "</code>");
            let theirs = theirs
                .iter()
                .map(|code| words(code.split_once('>').unwrap().1));
            Some([
                ours.iter().map(|code| words(code)).collect(),
                theirs.collect(),
            ])
        },
    );
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn the_preview_has_the_same_emphasis_and_code_spans() {
    let raw_html_is_text = [94, 225, 226, 227];
    let url_as_written = [96];
    let is_a_bullet = [103, 117];
    assert_differences(
        &["Emphasis and strong emphasis", "Code spans"],
        &[&raw_html_is_text[..], &url_as_written, &is_a_bullet].concat(),
        |markdown, html| {
            let one_line = |html: &str| vec![html.replace('\n', " ")];
            fits_an_item(markdown, html).then(|| [one_line(&preview(markdown)), one_line(html)])
        },
    );
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn reference_links_have_the_same_urls() {
    let sections = ["Link reference definitions", "Links"];
    let label_on_two_lines = [291];
    assert_differences(&sections, &label_on_two_lines, |markdown, html| {
        let doc = parse(format!("# T\n## S\n\n{markdown}")).unwrap();
        let ours = doc.links().map(|link| percent_encode(link.url())).collect();
        let mut theirs = between(html, "<a href=\"", "\"");
        theirs.retain(|url| !url.is_empty());
        markdown.contains("]:").then_some([ours, theirs])
    });
}
