//! What holds for any text. The fuzz target `full` checks the same.

use llms_txt::expand::{Context, Expansion, Format, QueryError};
use llms_txt::fetch::{Options, Request, Response, run_serial};
use llms_txt::full::{is_full_text, passages, rank, split};
use llms_txt::index::Index;

pub fn splitting_loses_nothing(text: &str) {
    let full = split(text);
    let whole: String = [full.header()]
        .into_iter()
        .chain(full.pages().map(|it| it.raw()))
        .collect();
    assert_eq!(whole, text);
    assert!(full.pages().all(|page| page.raw().contains(page.text())));
    assert!(full.pages().map(|page| page.line()).is_sorted());
    assert!(!is_full_text(text) || full.pages().len() > 1);

    let passages = passages([("Title", text)]);
    assert_eq!(
        passages.iter().map(|it| it.text()).collect::<String>(),
        text
    );
    assert!(
        rank(text, &passages)
            .iter()
            .all(|score| score.is_finite() && *score >= 0.0)
    );
}

/// The context of an index whose sections list `pages`, two each.
fn context(pages: &[&str]) -> Context {
    let mut index = String::from("# T\n\n> Summary\n\nSource: /details\n");
    for number in 0..pages.len() {
        if number % 2 == 0 {
            index += &format!("\n## Section {number}\n\n");
        }
        let notes = if number < 3 { ": Notes" } else { "" };
        index += &format!("- [Page {number}](/{number}.md){notes}\n");
    }
    let url = llms_txt::Url::parse("https://example.com/llms.txt").unwrap();
    let index = Index::new(llms_txt::parse(index).unwrap()).at(&url);
    run_serial(
        Expansion::new(&index, &Options::new()),
        &|request: &Request| {
            let number = request
                .url()
                .path()
                .trim_matches(|c: char| !c.is_ascii_digit());
            Ok(Response::new(
                200,
                number.parse().map_or("", |number: usize| pages[number]),
            ))
        },
    )
}

pub fn markdown_is_read_back_as_the_same_pages(pages: &[&str]) {
    let mut context = context(&["One", "Two", "Three", "Four", "Five", "Six"]);
    let documents = context.sections.iter_mut().flat_map(|it| &mut it.documents);
    // The texts are set here, so that no cleaning or judging makes them tamer.
    documents
        .zip(pages)
        .for_each(|(document, page)| document.text = (*page).to_owned());
    let output = context.display(Format::Markdown).to_string();
    let full = split(&output);
    assert_eq!(full.pages().len(), 6, "{output}");
    for (page, document) in full.pages().zip(context.documents()) {
        let url = document.fetched_url().map(|it| it.as_str());
        assert_eq!(
            (page.title(), page.url()),
            (Some(&*document.listing.name), url),
            "{output}"
        );
        assert_eq!(page.description(), document.listing.notes.as_deref());
        if !document.text.to_lowercase().contains("page") {
            assert_eq!(
                page.text().trim_ascii(),
                document.text.trim_ascii(),
                "{output}"
            );
        }
    }
}

pub fn an_answer_fits_its_budget(pages: &[&str], query: &str, max_tokens: usize) {
    let context = context(pages);
    for format in [Format::Ctx, Format::Xml, Format::Markdown] {
        match context.query(query, format, max_tokens) {
            Ok(answer) => {
                assert!(answer.display(format).to_string().len() <= max_tokens * 4);
                assert!(answer.documents().count() > 0);
            }
            Err(QueryError::Budget(error)) => {
                assert!(error.minimum > max_tokens);
                assert!(context.query(query, format, error.minimum).is_ok());
            }
            Err(error) => assert_eq!(error, QueryError::NoMatch),
        }
    }
}
