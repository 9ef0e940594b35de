//! Findings, fixes and their configuration. Each rule's own examples are tested with its table.

use llms_txt::lint::{self, Code, Config, Severity};
use llms_txt::{LlmsTxt, parse_lenient};

const HEAD: &str = "# Kites\n\n> Plans and advice, with [a link](https://example.com/).\n\n";

fn in_section(body: &str) -> LlmsTxt {
    parse_lenient(format!("{HEAD}## Docs\n\n{body}\n")).unwrap()
}

/// The warnings and errors, each with the text that it marks and the text after its fix.
fn findings(doc: &LlmsTxt) -> String {
    let mut shown = String::new();
    for found in lint::lint(doc)
        .iter()
        .filter(|found| found.severity() > Severity::Info)
    {
        shown += &format!(
            "  {} {:?}: {}\n",
            found.code(),
            &doc.source()[found.span()],
            found.message()
        );
        if let Some(fix) = found.fix() {
            let fixed = fix
                .apply(doc.source())
                .replace(HEAD, "")
                .replace("## Docs\n\n", "");
            shown += &format!(
                "    {} {:?}\n",
                if fix.is_safe() { "safe" } else { "guess" },
                fixed.trim_end()
            );
        }
    }
    shown
}

#[test]
fn faults_are_marked_and_mended() {
    let bodies = [
        "- [A](https://example.com/a.md: notes",
        "- [A](a.md",
        "- A](https://example.com/a.md)",
        "- [A(https://example.com/a.md)",
        "- (A)[https://example.com/a.md]",
        "- [A]()",
        "- [A](a b.md \"t\")",
        "- [PDF] A](<a.md> \"t\")",
        "- [A] (https://example.com/a.md)",
        "- [A](a.md): see [B](/b c.md) and [C](https://example.com:x/) and [D](/d",
        "- [A](https://https://example.com/)\n- [B](htps://example.com/)\n- [C](https//example.com/)",
        "- [A](https://example.com/)\n- [B](https://example.com:99999/)",
        "- [A](< Java\tScript:alert(1)>)\n\nSee <data:text/html,x>.",
        "- **Prices**: https://example.com/p_(1) - in euros",
        "Site: https://example.com/\nProse.",
        "[A](a.md)\n  [B](b.md)",
        "[Kites](a.md) are light.",
        "•\u{A0}[A](a.md)\n-[B](b.md)\n1.\t[C](c.md)",
        "### [A](a.md)",
        "- [Guide][g]\n\n[g]: https://example.com/g",
        "- [A](www.example.com/a)\n- [B](www.md)",
        "- [A](a.md) -5 degrees",
        "- **[A](a.md):** one\n- _[B](b.md)_ – two\n- [C](c.md), three",
        "# Optional\n- [A](a.md)\n##Blog",
        "<!-- open\n~~~ open",
    ];
    let files = [
        "Kites\r\n=====\r\n[A](a.md)\r\n",
        "    # Kites\n",
        "---\nkey: v\n# Kites\n# Note\n",
        "```md\n# Kites\n```\n",
        "{\"a\": 1}",
    ];
    let docs = bodies
        .map(|body| (body, in_section(body)))
        .into_iter()
        .chain(files.map(|file| (file, parse_lenient(file).unwrap())));
    insta::assert_snapshot!(
        docs.map(|(text, doc)| format!("{text:?}\n{}", findings(&doc)))
            .collect::<String>()
    );
}

#[test]
fn code_and_lookalikes_raise_no_alarm() {
    for body in [
        "```sh\n# comment\n- [A](https://[x]/\n```",
        "<!--\n# comment\n[A](/a\n-->",
        "Call `[a](/b` or handlers[0]() or rows[i](x, y).",
        "Run:\n\n    list[0](/dev/null",
        "- [ ] task\n- [note] (aside)\n- (a) first",
        "- [A](mailto:a@example.com): x\n- [B](/a#one)\n- [C](/a#two)",
        "- [A](<a b.md>):x\n* [B](b.md \"a title\"): ![i](data:image/png,x)",
        "User-agent: *\nAllow: /",
        "## Optional parameters\n- [A](a.md)",
    ] {
        assert_eq!(findings(&in_section(body)), "", "{body}");
    }
}

#[test]
fn a_file_in_the_specs_form_has_no_finding() {
    let doc = in_section(
        "- [A](https://example.com/a.md): About A\n\n## Optional\n\n- [B](https://example.com/b.md): B",
    );
    let saved = format!("\u{FEFF}<!-- generated -->\n{}", doc.source()).replace('\n', "\r\n");
    assert_eq!(lint::lint(&doc), []);
    assert_eq!(lint::lint(&parse_lenient(saved).unwrap()), []);
}

#[test]
fn only_equal_urls_are_duplicates() {
    let end = "/a-long-ending-that-all-of-them-share.md";
    let doc = in_section(
        &["/1", "/2", "/3", "/2", "/1", "/1"]
            .map(|start| format!("- [A](/docs/v{start}{end})"))
            .join("\n"),
    );
    let duplicates = lint::lint(&doc)
        .into_iter()
        .filter(|found| found.code() == Code::DuplicateUrl);
    let repeats = doc.entries().skip(3).map(|entry| entry.url_span());
    assert!(duplicates.map(|found| found.span()).eq(repeats));
}

#[test]
fn no_fix_costs_the_entries_under_no_heading() {
    let found = lint::lint(&parse_lenient("# T\n- [A](a)\n## S\n- [B](/b").unwrap());
    let unclosed = found.iter().find(|it| it.code() == Code::MalformedLink);
    assert_eq!(unclosed.unwrap().fix(), None);
}

#[test]
fn lighthouse_counts_utf16_units() {
    let fails = |kites: usize| {
        let doc = parse_lenient(format!("# {}\n[a](bc)", "🪁".repeat(kites))).unwrap();
        lint::lint(&doc)
            .iter()
            .any(|found| found.code() == Code::Lighthouse)
    };
    assert_eq!((fails(19), fails(20)), (true, false));
}

#[test]
fn fixing_skips_guesses_and_ignored_rules() {
    let doc = in_section("[A](http://example.com/a) - x\n- B: https://example.com/b\n- [C](/c");
    let fixed = lint::fix(doc, &Config::new().ignore(Code::BareUrl));
    assert_eq!(
        fixed,
        in_section("- [A](http://example.com/a): x\n- B: https://example.com/b\n- [C](/c")
    );
}
