use llms_txt::expand::{Context, Expansion, Format, QueryError};
use llms_txt::fetch::Options;
use llms_txt::full::{passages, rank};

use crate::site::{Site, index, text};

fn context(page: &str) -> Context {
    let index =
        index("# Kites\n\nWe ship worldwide.\n\n## Docs\n- [Guide](/g.md)\n- [Shop](/s.md)\n");
    let site = Site::new([("/g.md", text(page)), ("/s.md", text("Buy a reel."))]);
    site.run(Expansion::new(&index, &Options::new()))
}

const GUIDE: &str = "# Guide\n\nWelcome.\n\n## Lines\n\nUse nylon.\n\n### Knots\n\nTie a hitch.\n\n## Sails\n\nSew the hem.\n";

#[test]
fn each_part_names_its_page_and_headings_and_gaps_are_marked() {
    let answer = context(GUIDE).query("hitches", Format::Ctx, 1000).unwrap();
    assert_eq!(
        answer.display(Format::Ctx).to_string(),
        "<project title=\"Kites\"><docs><doc title=\"Guide\" url=\"https://example.com/g.md\">\
         [...]\n\n### Lines > Knots\n\nTie a hitch.\n\n[...]</doc></docs></project>\n"
    );
}

#[test]
fn the_index_itself_can_hold_the_answer() {
    let answer = context(GUIDE).query("shipping", Format::Ctx, 1000).unwrap();
    assert!(
        answer
            .documents()
            .map(|it| &it.text)
            .eq(["We ship worldwide."])
    );
}

#[test]
fn no_match_and_no_room_are_errors() {
    for query in ["submarine", "", "?!"] {
        assert_eq!(
            context(GUIDE).query(query, Format::Ctx, 1000).unwrap_err(),
            QueryError::NoMatch
        );
    }
    assert!(matches!(
        context(GUIDE).query("hem", Format::Ctx, 9),
        Err(QueryError::Budget(_))
    ));
}

#[test]
fn code_is_never_left_open() {
    let filler = "step();\n".repeat(300);
    for (page, closer) in [
        (
            format!("````js\n{filler}launch();\n{filler}````\n\nAfter."),
            "\n````\n\n[...]",
        ),
        (
            format!("Text.\n\n````js\n{filler}launch();\n"),
            "launch();\n````\n\n",
        ),
    ] {
        let answer = context(&page).query("launch", Format::Ctx, 400).unwrap();
        let text = &answer.documents().next().unwrap().text;
        assert!(
            text.starts_with("[...]\n\n````js\nstep();\n") && text.ends_with(closer),
            "{text}"
        );
        assert!(text.contains("launch();") && text.matches("````").count() == 2);
    }
}

#[test]
fn a_caller_can_give_its_own_scores() {
    let answer = context(GUIDE).query_with(Format::Ctx, 1000, |passages| {
        let score = |it: &llms_txt::full::Passage<'_>| match it.headings()[..] {
            ["Guide", "Sails"] => 0.7,
            ["Guide"] => f32::NAN,
            _ => -0.1,
        };
        passages.iter().map(score).collect()
    });
    assert!(
        answer
            .unwrap()
            .documents()
            .map(|it| &it.text)
            .eq(["[...]\n\n## Sails\n\nSew the hem."])
    );
}

#[test]
fn words_are_found_in_any_script_and_form() {
    let texts = [
        "Retries are configured here.",
        "設定ファイルでタイムアウトを変更できます。",
        "使用API密钥进行身份验证。",
        "Настройка прокси выполняется здесь.",
        "Die GRÖSSE der Übersicht.",
        "로그인을 하세요.",
        "ติดตั้งโปรแกรมได้ที่นี่",
    ];
    let passages = passages(texts.map(|text| ("", text)));
    for (query, expected) in [
        ("retry", 0),
        ("configuration", 0),
        ("タイムアウトは？", 1),
        ("如何验证身份", 2),
        ("api", 2),
        ("настройки", 3),
        ("übersichten", 4),
        ("로그인", 5),
        ("วิธีติดตั้ง", 6),
    ] {
        let scores = rank(query, &passages);
        let best = (0..texts.len())
            .filter(|&at| scores[at] > 0.0)
            .max_by(|&a, &b| scores[a].total_cmp(&scores[b]));
        assert_eq!(best, Some(expected), "{query}");
    }
}
