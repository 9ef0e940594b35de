//! Published files, against model-labelled pages and questions.

use std::collections::BTreeSet;
use std::fs;

use llms_txt::expand::{Context, Expansion, Format, Warning};
use llms_txt::fetch::Options;
use llms_txt::full::{is_full_text, split};
use llms_txt::index::Index;

use crate::data::data;
use crate::json::Json;
use crate::site::Site;

/// Each file's labels and text.
fn files() -> Vec<(Json, String)> {
    let cases = Json::parse(&fs::read_to_string(data("cases/full.json")).unwrap()).unwrap();
    let read = |case: &Json| fs::read_to_string(data("corpus").join(case["file"].text().unwrap()));
    cases
        .into_iter()
        .map(|case| (case.clone(), read(case).unwrap()))
        .collect()
}

fn pages_of(text: &str) -> Context {
    let index = Index::new(llms_txt::parse_lenient(text).unwrap()).full();
    Site::default().run(Expansion::new(&index, &Options::new()).pages(true))
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn published_files_are_split_into_their_pages() {
    for (case, text) in files() {
        let owned = |field: Option<&str>| field.map(str::to_owned);
        let labelled = |page: &Json| page.into_iter().map(|field| owned(field.text())).collect();
        let expected: BTreeSet<Vec<_>> = case["pages"].into_iter().map(labelled).collect();
        let full = split(&text);
        let found: BTreeSet<_> = (full.pages())
            .map(|it| {
                vec![
                    owned(it.title()),
                    owned(it.url()),
                    Some(it.line().to_string()),
                ]
            })
            .collect();
        let right = found.intersection(&expected).count();
        let f1 = 2.0 * right as f64 / (found.len() + expected.len()) as f64;
        println!("{f1:.3} {}", case["file"].text().unwrap());
        assert!(f1 >= 0.98 && is_full_text(&text));

        let context = pages_of(&text);
        let written = context.display(Format::Markdown).to_string();
        let names = |it: llms_txt::full::Page<'_>| (owned(it.title()), owned(it.url()));
        let copies = context
            .warnings
            .iter()
            .filter(|it| matches!(it, Warning::SameDocument(_)));
        let (read_back, mut original) = (split(&written), full.pages().map(names));
        assert_eq!(read_back.pages().len() + copies.count(), original.len());
        assert!(
            read_back
                .pages()
                .map(names)
                .all(|page| original.any(|it| it == page))
        );
    }
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn most_questions_get_their_answer() {
    let mut answered = [(4000, 0), (1000, 0)];
    for (case, text) in files() {
        let index = Index::for_pages(text).unwrap();
        let context = Site::default().run(Expansion::new(&index, &Options::new()).for_query());
        for pair in &case["questions"] {
            let pair: Vec<_> = pair.into_iter().filter_map(Json::text).collect();
            for (max_tokens, count) in &mut answered {
                let answer = context.query(pair[0], Format::Ctx, *max_tokens).unwrap();
                *count += usize::from(answer.display(Format::Ctx).to_string().contains(pair[1]));
            }
        }
    }
    println!("tokens and answers: {answered:?}");
    assert!(answered[0].1 >= 54 && answered[1].1 >= 44);
}

#[test]
#[ignore = "needs LLMS_TXT_DATA"]
fn only_indexes_that_hold_whole_pages_are_full_text() {
    let mut names = Vec::new();
    for file in fs::read_dir(data("corpus/index"))
        .unwrap()
        .map(Result::unwrap)
    {
        if fs::read_to_string(file.path()).is_ok_and(|text| is_full_text(&text)) {
            names.push(file.file_name().into_string().unwrap());
        }
    }
    names.sort();
    // Each of these has the text of articles or of manual pages.
    let expected = [
        "blog.zithara.com.txt",
        "convertcake.com.txt",
        "gh-terra.txt",
        "hintoai.com.txt",
        "lmstudio.ai.txt",
        "martijnvanderdoes.com.txt",
        "www.apibara.com.txt",
        "www.facets.cloud.txt",
        "www.parseable.com.txt",
    ];
    assert_eq!(names, expected);
}
