//! The rules about URLs, names, code and comments, the limit on findings, and the check on fixes.

#![cfg(feature = "lint")]

use llms_txt::lint::{self, Code, Config, MAX_FINDINGS_PER_RULE};
use llms_txt::write::{NotAnIndex, format};
use llms_txt::{LlmsTxt, Url, parse_lenient};

const HEAD: &str =
    "# Kites\n\n> Plans and advice.\n\n## Docs\n\n- [Home](https://example.com/): Start\n";

fn doc(body: &str) -> LlmsTxt {
    parse_lenient(format!("{HEAD}{body}\n")).unwrap()
}

fn codes(body: &str) -> String {
    let found = lint::lint(&doc(body));
    found
        .iter()
        .map(|it| it.code().name())
        .collect::<Vec<_>>()
        .join(" ")
}

fn fixed(body: &str) -> String {
    let fixed = lint::fix(doc(body), &Config::new());
    fixed.source()[HEAD.len()..].trim_end().to_owned()
}

#[test]
fn each_url_gets_the_finding_that_fits_it() {
    for (url, expected) in [
        ("ssh://git@example.com/a", ""),
        ("git://example.com/a", ""),
        ("sftp://example.com/a", ""),
        ("tel:112", ""),
        ("localhost:3000/a", "invalid-url"),
        ("example.com:8080", "invalid-url"),
        ("mailto:a@example.com", ""),
        ("htps://example.com/a", "invalid-url"),
        ("https:/example.com/a", "url-slashes"),
        ("https:example.com/a", "url-slashes"),
        (r"https://example.com/docs\a.md", "url-slashes"),
        (r"docs\a.md", "url-slashes"),
        (r"C:\site\a.md", "url-slashes"),
        (r"https://example.com/a?pattern=\d", ""),
        ("http://localhost:3000/a", "local-url"),
        ("https://docs.localhost/a", "local-url"),
        ("http://127.0.0.1/a", "local-url"),
        ("http://[::1]:8000/a", "local-url"),
        ("http://0.0.0.0:8000/a", "local-url"),
        ("http://192.168.1.5/a", "local-url"),
        ("https://localhost.example.com/a", ""),
        ("https://example.com//a", "double-slash"),
        (
            "https://example.com/a-long-name-for-a-folder/and-another//a.md",
            "double-slash",
        ),
        ("/docs//a.md", "double-slash relative-url"),
        ("//example.com/a", "relative-url"),
        ("https://example.com/2020/https://example.org/", ""),
        ("https://example.com/a?next=//b", ""),
    ] {
        assert_eq!(codes(&format!("- [A]({url}): Notes")), expected, "{url}");
    }
}

#[test]
fn urls_are_compared_in_their_normal_form() {
    let long = "https://example.com/a-folder-with-a-long-name";
    for (one, other, is_duplicate) in [
        ("HTTPS://Example.com:443/a", "https://example.com/a", true),
        ("https://example.com/a", "HTTPS://Example.com:443/a", true),
        ("https://example.com/é", "https://example.com/%C3%A9", true),
        (&format!("{long}/./b/../a"), &format!("{long}/a"), true),
        ("https://example.org", "https://example.org/", true),
        ("./a.md", "a.md", true),
        ("https://example.com/a", "https://example.com/A", false),
        (
            "https://example.com/a#one",
            "https://example.com/a#two",
            false,
        ),
    ] {
        let found = codes(&format!("- [A]({one}): A\n- [B]({other}): B"));
        assert_eq!(found.contains("duplicate-url"), is_duplicate, "{one}");
    }
}

#[test]
fn slashes_are_mended_unless_the_host_may_be_missing() {
    for (url, expected) in [
        ("https:/example.com/a", "https://example.com/a"),
        (
            r"https:\\example.com\docs\a.md",
            "https://example.com/docs/a.md",
        ),
        (r"docs\a.md?b=\c", r"docs/a.md?b=\c"),
        ("https:/host/a", "https://host/a"),
        (r"https://wiki\a", "https://wiki/a"),
        ("https:///docs/a.md", "https:///docs/a.md"),
    ] {
        assert_eq!(
            fixed(&format!("- [A]({url})")),
            format!("- [A]({expected})")
        );
    }
}

#[test]
fn an_index_may_link_to_the_local_server_that_serves_it() {
    let doc = doc("- [A](http://localhost:3000/a): A");
    for (served_from, count) in [
        ("http://localhost:3000/llms.txt", 0),
        ("http://localhost:8080/", 1),
        ("https://example.com:3000/", 1),
    ] {
        assert_eq!(
            lint::lint_at(&doc, &Url::parse(served_from).unwrap()).len(),
            count
        );
    }
}

#[test]
fn slips_of_generators_are_noted() {
    for (entry, expected) in [
        ("[A](https://example.com/a): undefined", "placeholder-notes"),
        ("[A](https://example.com/a): null", "placeholder-notes"),
        ("[null](https://example.com/a): Returns null", ""),
        ("[Tie a ](https://example.com/a): A", "truncated-name"),
        ("[Knots ](https://example.com/knots): A", ""),
        ("[Install ](https://example.com/cli): A", "truncated-name"),
        ("[A](https://example.com/a): NULL", "placeholder-notes"),
        (
            "[Learn more about ](https://example.com/b): A",
            "truncated-name",
        ),
        (
            "[How to rig ](https://example.com/rig-sails): A",
            "truncated-name",
        ),
        ("[Kite Stand Model A ](https://example.com/stand): A", ""),
        ("[Воздушные змеи ](https://example.com/zmei): A", ""),
        ("[ Padded ](https://example.com/a): A", ""),
    ] {
        assert_eq!(codes(&format!("- {entry}")), expected, "{entry}");
    }
}

#[test]
fn a_url_labelled_only_as_such_is_named_after_its_heading() {
    assert_eq!(
        fixed(
            "### Reels\n- URL: https://example.com/r\n- Shop: https://example.com/s\n## *Sails*\n**Link**: https://example.com/t"
        ),
        "### Reels\n- [Reels](https://example.com/r)\n- [Shop](https://example.com/s)\n## *Sails*\n- [*Sails*](https://example.com/t)"
    );
    assert_eq!(
        fixed("### Two\n- URL: https://example.com/a\n- URL: https://example.com/b"),
        "### Two\n- [URL](https://example.com/a)\n- [URL](https://example.com/b)"
    );
}

#[test]
fn a_comment_silences_one_line() {
    let entry = |n: u8| format!("- [A](http://example.com/{n}) - A");
    for (comment, expected) in [
        ("<!-- llms-txt-ignore insecure-url -->", "notes-separator"),
        (
            "<!--llms-txt-ignore notes-separator, insecure-url-->\r\n",
            "",
        ),
        (
            "<!-- llms-txt-ignore insecure-url -->\n  <!-- llms-txt-ignore notes-separator -->",
            "",
        ),
        (
            "<!-- llms-txt-ignore bare-url -->",
            "insecure-url notes-separator",
        ),
    ] {
        let found = codes(&format!("{comment}\n{}\n{}", entry(1), entry(2)));
        assert_eq!(
            found,
            format!("{expected} insecure-url notes-separator").trim(),
            "{comment}"
        );
    }
    let kept = "<!-- llms-txt-ignore bare-url -->\nhttps://example.com/a";
    assert_eq!(
        fixed(&format!("{kept}\nhttps://example.com/b")),
        format!("{kept}\n- [https://example.com/b](https://example.com/b)")
    );
}

#[test]
fn code_gets_no_finding_and_is_never_rewritten() {
    let lines = "mirror: https://example.com/m\n[x](javascript:a) - \u{1B}b\n##c [d](/e";
    for code in [
        format!("    {}", lines.replace('\n', "\n    ")),
        format!("<pre>\n{lines}\n</pre>"),
        format!("> ```\n> {}\n> ```", lines.replace('\n', "\n> ")),
    ] {
        let body = format!("\n## Code\n\n{code}");
        assert_eq!(codes(&body), "", "{code}");
        assert_eq!(fixed(&body), body);
        assert_eq!(format(&doc(&body)), doc(&body).source());
    }
}

#[test]
fn no_bullet_changes_what_is_code() {
    for body in [
        "\n## S\n\n[A](a)\n\n    make kite",
        "\n## S\n\n10. [A](a)\n\n      Plain text.",
    ] {
        assert_eq!(fixed(body), body);
        assert_eq!(format(&doc(body)), doc(body).source());
    }
}

#[test]
fn an_indented_title_passes_lighthouse() {
    assert_eq!(lint::lint(&parse_lenient(format!("  {HEAD}")).unwrap()), []);
}

#[test]
fn reference_links_are_checked_once_and_written_out() {
    let body = "- [A][a]: One\n- [B]\n- [C][a]: Two\n\n[a]: htps://example.com/a\n[b]: https://example.com/b";
    assert_eq!(
        codes(body),
        "reference-link reference-link missing-notes reference-link duplicate-url invalid-url"
    );
    assert!(fixed(body).starts_with("- [A][a]: One\n- [B](https://example.com/b)\n"));
}

#[test]
fn lazy_quotes_and_underlined_sections_take_the_specs_form() {
    let doc = parse_lenient(
        "# T\n> Hills\nand coasts.\n\nDocs\n----\n- [A](a)\n\nOptional\n---\n- [B](b)\n",
    )
    .unwrap();
    let sections = "## Docs\n- [A](a)\n\n## Optional\n- [B](b)\n";
    assert!(
        lint::fix(doc.clone(), &Config::new())
            .source()
            .ends_with(sections)
    );
    assert_eq!(
        format(&doc),
        "# T\n\n> Hills\n> and coasts.\n\n## Docs\n\n- [A](a)\n\n## Optional\n\n- [B](b)\n"
    );
}

#[test]
fn findings_past_the_limit_are_counted() {
    let found = lint::lint(&doc(&"### H\n".repeat(MAX_FINDINGS_PER_RULE + 7)));
    let counts: Vec<_> = found
        .iter()
        .filter(|it| it.code() == Code::Subheading)
        .map(|it| it.count())
        .collect();
    assert_eq!(
        (counts.len(), counts[0], counts.last()),
        (MAX_FINDINGS_PER_RULE + 1, 1, Some(&7))
    );
}

#[test]
fn a_fix_that_fails_costs_no_other() {
    let part = |n, bullet| format!("\n## S{n}\n{bullet}[B](b{n})\n\n[A](a{n})\n\n    code\n");
    let all = |bullet| (0..100).map(|n| part(n, bullet)).collect::<String>();
    assert_eq!(fixed(&all("")), all("- ").trim_end());
    let found = lint::lint(&doc(&all("")));
    assert_eq!(found.iter().filter_map(|it| it.fix()).count(), 100);
}

#[test]
fn what_is_no_index_is_never_rewritten() {
    let page = |name| {
        format!("# {name}\nSource: https://example.com/{name}\n\nTie the line to the spar.\n\n")
    };
    for text in [
        &["Knots", "Sails"].map(page).concat(),
        "#!/bin/sh\n# Install\nsite: https://example.com/\n",
        "# Load it\nimport kites\n\n# Fly it\nkites.fly()\n",
        "##plain text",
        "<!DOCTYPE html>\n#T",
    ] {
        let doc = parse_lenient(text).unwrap();
        assert!(NotAnIndex::of(&doc).is_some(), "{text}");
        assert!(lint::lint(&doc).iter().all(|it| it.fix().is_none()));
        assert_eq!(format(&doc), text);
        assert_eq!(lint::fix(doc, &Config::new()).source(), text);
    }
}

#[test]
fn a_diagnostic_displays_as_one_line() {
    let found = lint::lint(&doc("- [A](https://example.com/): Again"));
    assert_eq!(
        found[0].to_string(),
        format!("warning[duplicate-url]: {}", found[0].message())
    );
}

#[test]
fn a_pre_inside_other_tags_is_code() {
    let body = "\n<div class=\"code\"><pre>\nmirror: https://example.com/m\n</pre></div>";
    assert_eq!(doc(body).entries().len(), 1);
    assert_eq!((&*codes(body), &*fixed(body)), ("", body));
}

#[test]
fn code_above_the_title_is_reported_at_the_title() {
    let doc = parse_lenient(format!("```\nmake\n```\n{HEAD}")).unwrap();
    let found = &lint::lint(&doc)[0];
    assert_eq!(found.code(), Code::TextBeforeTitle);
    assert_eq!(&doc.source()[found.span()], "# Kites");
}

#[test]
fn short_pages_are_not_rewritten_even_if_the_first_has_a_summary() {
    let doc = parse_lenient("# Knots\n\n> Three.\n\nTie one.\n\n# Sails\n\nSew one.\n").unwrap();
    assert!(NotAnIndex::of(&doc).is_some());
    assert_eq!(format(&doc), doc.source());
}

#[test]
fn references_to_a_long_url_are_written_out_only_within_a_limit() {
    let url = format!("https://example.com/{}", "a".repeat(4000));
    for (references, fixes) in [(20, 20), (2000, 0)] {
        let body = format!("{}\n[a]: {url}", "- [a]\n".repeat(references));
        let found = lint::lint(&doc(&body));
        assert_eq!(found.iter().filter_map(|it| it.fix()).count(), fixes);
        assert_eq!(fixed(&body).matches(&url).count(), fixes + 1);
    }
}

#[test]
fn an_open_parenthesis_before_a_title_is_a_malformed_link() {
    let body = r#"- [A](https://example.com/(a "b)"): A"#;
    assert_eq!(codes(body), "malformed-link");
    assert_eq!(codes(&fixed(body)), "");
}

#[test]
fn a_lone_bracket_does_not_start_a_definition_in_the_lines_below() {
    assert!(
        doc("\n[\n\n## Sizes]:large")
            .section("Sizes]:large")
            .is_some()
    );
}

#[test]
fn code_in_an_item_is_known_below_an_entry_that_only_continues_the_item() {
    let is_unsafe = |below: &str| {
        codes(&format!("mirror: https://example.com/m\n{below}")).contains("unsafe-scheme")
    };
    assert!(is_unsafe("\n    Text [a](javascript:a)"));
    assert!(!is_unsafe("    >     a\n\t\tCode [b](javascript:b)"));
}
