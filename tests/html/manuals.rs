//! Documentation keeps its content and its meaning.

use llms_txt::html::to_markdown;

use super::check;
use super::json::Json;

#[track_caller]
fn holds_in_order(name: &str, markdown: &str, pieces: &[&str]) {
    let mut from = 0;
    for piece in pieces {
        let found = markdown[from..].find(piece);
        from += found.unwrap_or_else(|| panic!("{name}: no {piece:?} in order in\n{markdown}"));
    }
}

#[test]
fn each_case_has_and_lacks_what_it_says() {
    let cases = Json::parse(include_str!("cases.json")).unwrap();
    for case in &cases {
        let name = case["case"].text().unwrap();
        let markdown = to_markdown(case["html"].text().unwrap(), None);
        let has: Vec<_> = case["has"].into_iter().filter_map(Json::text).collect();
        holds_in_order(name, &markdown, &has);
        for piece in case["lacks"].into_iter().filter_map(Json::text) {
            assert!(
                !markdown.contains(piece),
                "{name}: {piece:?} in\n{markdown}"
            );
        }
    }
}

#[test]
fn no_name_removes_text_from_a_manual() {
    let long = "<p>The line holds the kite against the wind.</p>".repeat(30);
    let names =
        "comments sidebar footer share related cookie-banner nav ad modal newsletter hidden";
    let blocks = [
        "<p>Keep.</p>",
        "<ul><li>Keep</ul>",
        "<table><tr><th>Keep<td>1</table>",
        "<p>See <a href=a>Keep and the rest</a>.</p>",
    ];
    for name in names.split(' ') {
        for (block, text) in blocks
            .iter()
            .flat_map(|block| [(block, ""), (block, &long)])
        {
            for attribute in ["id", "class"] {
                let named = format!("<div {attribute}={name}>{block}</div>");
                for page in [
                    format!("<main><h1>a</h1>{text}{named}</main>"),
                    format!("<main><h1>a</h1>{named}<div>{text}</div></main>"),
                    format!("<article><h1>a</h1><div>{text}</div>{named}</article>"),
                ] {
                    holds_in_order(&named, &to_markdown(&page, None), &["Keep"]);
                }
            }
        }
    }
}

#[test]
fn links_and_controls_go_from_a_manual() {
    for block in [
        "<div class=feedback><p>Was this helpful?</p><button>Yes</button><button>No</button></div>",
        "<div role=dialog hidden><p>Sign up today.</p></div>",
        "<footer><a href=a>Edit this page</a></footer>",
        "<div>Next: <a href=a rel=next>Tails</a></div>",
        "<form><label>Mail</label><input name=mail><button>Send</button></form>",
        "<div id=comments><div class=comment><a href=a>Ann</a><p>Thanks.</p></div></div>",
        "<div class=dropdown hidden><ul><li><a href=a>Version 1</a></ul></div>",
    ] {
        check(
            &format!("<main><h1>a</h1><p>b.</p>{block}</main>"),
            "# a\n\nb.",
        );
    }
}

#[test]
fn an_unclosed_element_swallows_nothing() {
    let names = "video audio object svg canvas iframe template select textarea title noscript button \
                 nav aside footer dialog form math code sup h3";
    let tags = names
        .split(' ')
        .chain(["a href=a", "span hidden", "div class=sr-only"]);
    for tag in tags {
        let page = format!("<main><h1>a</h1><{tag}><h2>b</h2><p>c</p></main>");
        check(&page, "# a\n\n## b\n\nc");
    }
    check("<p>a <video src=b> c</p>", "a c");
    check("<nav><a href=a>a</a><h1>b</h1><p>c", "# b\n\nc");
}

#[test]
fn tabs_need_no_roles() {
    let panels = "<div id=a><p>1</p></div><div id=b style=display:none>2</div>";
    for tabs in [
        "<div><label>A</label><label>B</label>%</div>",
        "<div><div class=tabs><button>A</button><button>B</button></div><div>%</div></div>",
        "<ul class='nav nav-tabs'><li><a href=#b>B</a><li><a href=#a>A</a></ul>%",
        "<div class=tablist><ul><li>A<li>B</ul></div>%",
    ] {
        check(&tabs.replace('%', panels), "A\n\n1\n\nB\n\n2");
    }
    check("<div class=tab-pane data-title=A><p>1</div>", "A\n\n1");
}

#[test]
fn an_admonition_names_its_kind_once() {
    for note in [
        "<div class='admonition warning'><p class=admonition-title>Warning</p><p>a</div>",
        "<div class='theme-admonition alert alert--warning'><div class=admonitionHeading_Gvgb>Warning</div>\
         <div class=admonitionContent_BuS1><p>a</div></div>",
        "<div class='admonitionblock warning'><table><tr><td class=icon><div class=title>Warning</div><td>a</table></div>",
        "<div class=callout data-callout-type=warning>a</div>",
        "<blockquote class='book-hint warning'>a</blockquote>",
        "<dl class='section warning'><dt>Warning<dd>a</dl>",
    ] {
        check(note, "> **Warning**\n>\n> a");
    }
    check(
        "<aside class='x-aside x-aside--tip'><p class=x-aside__title aria-hidden=true>a</p>b</aside>",
        "> **Tip: a**\n>\n> b",
    );
    check(
        "<details class=danger><summary>a</summary>b</details>",
        "> **Danger: a**\n>\n> b",
    );
    check("<p class=note><b>Note:</b> a", "> **Note:** a");
    check("<div class='author-info text-warning'>a</div>", "a");
}

#[test]
fn a_diff_has_each_sign_once() {
    let diff = "<pre><div class='ec-line del'>%a</div><div class='ec-line ins'>#b</div><div>_c</div></pre>";
    for (minus, plus, space) in [("", "", ""), ("-", "+", " ")] {
        let html = diff
            .replace('%', minus)
            .replace('#', plus)
            .replace('_', space);
        check(&html, "```\n-a\n+b\n c\n```");
    }
}

#[test]
fn tex_is_not_escaped() {
    check(
        r"<p>a \(b_{1} * c\) $d_{2}$ $$e*f$$",
        r"a \(b_{1} * c\) $d_{2}$ $$e*f$$",
    );
    check(
        "<script type='math/tex; mode=display'>a_{1}</script>",
        "$$a_{1}$$",
    );
    check("$1 * $2", r"$1 \* $2");
}

#[test]
fn powers_and_indices_show_where_they_end() {
    check(
        "2<sup>n+1</sup> x<sub>i</sub> H<sub>2</sub>O <code>2<sup>31</sup>-1</code>",
        "2^(n+1) x_i H_(2)O `2^31-1`",
    );
}

#[test]
fn fields_are_set_apart_and_words_are_not_cut() {
    check("<div><span>a1</span><span>b1</span></div>", "a1 b1");
    check("<h2>a<span class=badge>b</span></h2>", "## a b");
    check(
        "<p><span class=a>Ki</span><span class=a>tes</span>",
        "Kites",
    );
    check(
        "<div><span class=a>K</span><span>ites</span></div>",
        "Kites",
    );
    check("<dl><dt><b>-I</b><var>dir</var></dl>", "**-I***dir*");
}

#[test]
fn only_short_code_stands_in_a_table() {
    let table = "<table><tr><th>a<th>b<tr><td>c<td><pre>%</pre></table>";
    check(
        &table.replace('%', "d|\n  e"),
        "| a | b |\n| --- | --- |\n| c | `d\\|`<br>`  e` |",
    );
    let long = "line\n".repeat(60);
    check(
        &table.replace('%', &long),
        &format!("a\n\nb\n\nc\n\n```\n{long}```"),
    );
}

#[test]
fn streamed_fragments_take_their_places() {
    check(
        "<main><h1>a</h1><!--$?--><template id=B:0></template><p>Loading</p><!--/$--><p>d</p></main>\
         <div hidden id=S:0><p>b</p><template id=P:1></template></div><div hidden id=S:1><p>c</p></div>",
        "# a\n\nb\n\nc\n\nd",
    );
}

#[test]
fn an_unknown_reference_stays_as_written() {
    check("&umacr; &amp;umacr; &lt;", r"&umacr; \&umacr; \<");
}

#[test]
fn a_story_sheds_what_a_manual_keeps() {
    let text = "<p>The line holds the kite against the wind.</p>".repeat(30);
    let page = format!(
        "<main><h1>Kites</h1><div class=body>{text}<div class=banner><p>Inside.</p></div>{text}</div>\
         <div class=bio><p>Outside.</p></div></main>"
    );
    holds_in_order(
        "manual",
        &to_markdown(&page, None),
        &["Kites", "Inside", "Outside"],
    );
    let story = to_markdown(
        &format!("<meta property=article:published_time content=2020>{page}"),
        None,
    );
    holds_in_order("story", &story, &["Kites", "Inside"]);
    assert!(!story.contains("Outside"), "{story}");
}

#[test]
fn a_dated_page_keeps_its_closed_parts() {
    let text = "<p>The line holds the kite against the wind.</p>".repeat(30);
    for (code, part) in [
        (
            "",
            "<div><button>Why?</button><div hidden><p>Keep it dry.</p></div></div>",
        ),
        ("<pre>a</pre>", "<div><div class=banner>Keep</div></div>"),
    ] {
        let page =
            format!("<meta name=pubdate content=2020><main><h1>a</h1>{text}{code}{part}</main>");
        holds_in_order(part, &to_markdown(&page, None), &["Keep"]);
    }
}

#[test]
fn a_long_part_keeps_the_heading_and_the_words_that_lead_to_it() {
    let long = "<li>The line holds the kite against the wind.".repeat(40);
    for (lead, last) in [("", ""), ("<p>Lead:</p>", "<p>That is all.</p>")] {
        let page =
            format!("<div><div><h2>Title</h2></div>{lead}<div><ul>{long}</ul></div>{last}</div>");
        let expected = if lead.is_empty() {
            "## Title\n\n- "
        } else {
            "## Title\n\nLead:"
        };
        assert!(to_markdown(&page, None).starts_with(expected), "{lead}");
    }
}
