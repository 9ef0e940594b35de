//! Generators write the same things in different ways, and each way keeps its meaning.

use llms_txt::html::to_markdown;

use super::check;

fn long_text() -> String {
    "<p>The line holds the kite against the wind.</p>".repeat(30)
}

#[track_caller]
fn has_keep(page: &str) {
    let markdown = to_markdown(&page.replace('%', &long_text()), None);
    assert!(markdown.contains("Keep"), "{page}");
}

const PUBLISHED: &str = "<meta property=article:published_time content=2020>";
const ARTICLE: &str = "<meta property=og:type content=article>";
const PERMALINK: &str = "<h2 id=b>b<a href=#b></a></h2>";
const NAMED: [&str; 4] = [
    "<div class=banner><p>Keep it dry.</p></div>",
    "<div class=login-steps><ol><li>Keep</ol></div>",
    "<div id=comments><p>Keep it short.</p></div>",
    "<div class=related><table><tr><th>Keep<td>1</table></div>",
];

#[test]
fn a_date_does_not_make_a_manual_a_story() {
    for block in NAMED {
        for (date, sign) in [(PUBLISHED, "<pre>b</pre>"), (ARTICLE, PERMALINK)] {
            has_keep(&format!(
                "{date}<main><h1>a</h1><div>{sign}%</div>{block}</main>"
            ));
        }
        for sign in ["<code>b</code>", PERMALINK] {
            has_keep(&format!(
                "{PUBLISHED}<main><h1>a</h1>{block}<div>{sign}%</div></main>"
            ));
        }
    }
}

#[test]
fn a_named_block_stays_beside_the_article_and_without_a_main_element() {
    for block in NAMED {
        has_keep(&format!(
            "<main><article><h1>a</h1>%</article>{block}</main>"
        ));
        has_keep(&format!("<div><h1>a</h1>%{block}</div>"));
        has_keep(&format!(
            "<div><h1>a</h1><div>%<pre>b</pre></div>{block}<p>The end.</div>"
        ));
    }
}

#[test]
fn a_changelog_keeps_its_short_releases() {
    let release =
        |text| format!("<article><h2><a href=a>1.0</a></h2><time>May</time>{text}</article>");
    let (long, short) = (release("%"), release("<ul><li>Keep the tails</ul>"));
    has_keep(&format!(
        "<h1>a</h1><div><div>{long}</div><div>{short}</div></div>"
    ));
    has_keep(&format!(
        "<main><h1>a</h1><ul><li>{long}<li>{short}</ul></main>"
    ));
    has_keep("<article><h1>2.0</h1>%</article><article><h2>1.0</h2>Keep</article>");
}

#[test]
fn tabs_keep_their_labels_when_the_page_goes_on() {
    let panels = "<div class=p><p>1</div><div class=p><p>2</div>";
    for tabs in [
        "<div><button>A</button><button>B</button></div><div><p>1</div><div hidden><p>2</div>",
        "<div><button class=tablinks>A</button><button class=tablinks>B</button></div>%",
        "<div class=tabs><span>A</span><span>B</span></div>%",
        "<ul class=tab><li>A<li>B</ul><ul><li><p>1<li><p>2</ul>",
        "<div class=tabs><div data-title=A><p>1</div><div data-title=B><p>2</div></div>",
    ] {
        let page = format!("<main>{}<p>3</main>", tabs.replace('%', panels));
        check(&page, "A\n\n1\n\nB\n\n2\n\n3");
    }
    check(
        &format!("<div><button>Copy</button><button>Run</button></div>{panels}"),
        "1\n\n2",
    );
}

#[test]
fn a_short_hidden_answer_stays() {
    check(
        "<main><button>Why?</button><p hidden>Wind.</p></main>",
        "Why?\n\nWind.",
    );
    check(
        "<main><dl><dt>Rain?<dd hidden>Yes</dl></main>",
        "Rain?\n\nYes",
    );
}

#[test]
fn an_admonition_may_name_its_kind_in_any_attribute() {
    for note in [
        "<div class=WARNING><h5>Warning</h5><p>a</div>",
        "<div class=warning-box>a</div>",
        "<div class=callout data-callout=warning>a</div>",
        "<div role=note aria-label=Warning>a</div>",
        "<x-alert variant=warning>a</x-alert>",
    ] {
        check(note, "> **Warning**\n>\n> a");
    }
    check(
        "<details class=question><summary>a</summary>b</details>",
        "> **Question: a**\n>\n> b",
    );
    check(
        "<div class=tip>Tipping hurts.</div>",
        "> **Tip**\n>\n> Tipping hurts.",
    );
    check(
        "<div class=note><table><tr><td rowspan=2><img src=a><th>Note<tr><td>b</table></div>",
        "> ![](a)\n>\n> Note\n>\n> b",
    );
}

#[test]
fn samples_keep_their_signs_and_lose_their_numbers() {
    check(
        "<pre><span class='token-line diff-remove-line'>a<br></span><span class=added>b</span></pre>",
        "```\n-a\n+b\n```",
    );
    check(
        "<pre><code><table><tr><td>1<td>a<tr><td>2<td>3</table></code></pre>",
        "```\na\n3\n```",
    );
    check("<code>x<sub>1</sub></code>", "`x_1`");
}

#[test]
fn tex_needs_no_braces_and_no_dollars() {
    for tex in [r"$a_i * b_i$", r"\begin{align} a \\ b * c \end{align}"] {
        check(tex, tex);
    }
    check("<span class='math display'>a_i</span>", "$$a_i$$");
    check("$A_1/*/$B", r"$A_1/\*/$B");
}

#[test]
fn a_line_with_a_signature_or_a_source_link_is_code() {
    for line in [
        "<div>fly<span class=signature>(*a)</span><label><span>View Source</span></label></div>",
        "<dl><dt><b>fly</b>(<i>*a</i>)<a href=b>[source]</a></dl>",
    ] {
        check(line, "`fly(*a)`");
    }
    check(
        "<h4 class=code-header>fn <a href=#source>source</a>()</h4>",
        "#### `fn source()`",
    );
}

#[test]
fn short_fields_do_not_run_together() {
    check(
        "<dl><dt><b>n</b><span class=classifier>int</span></dl>",
        "**n** int",
    );
    check(
        "<div>height<span class=param-type>int</span></div>",
        "height int",
    );
    check(
        "<div><span>Default:</span><span>3</span></div>",
        "Default: 3",
    );
}

#[test]
fn tables_may_have_roles_and_sortable_headers() {
    for table in [
        "<div role=table><div role=row><span role=columnheader>a</span><span role=columnheader>b</span></div>\
         <div role=row><span role=cell>1</span><span role=cell>2</span></div></div>",
        "<table><tr><th><button>a</button><th><button>b</button><tr><td>1<td>2</table>",
    ] {
        check(table, "| a | b |\n| --- | --- |\n| 1 | 2 |");
    }
}

#[test]
fn an_unclosed_icon_or_menu_swallows_nothing() {
    check(
        "<main><h1>a</h1><i aria-hidden=true><p>b</p></main>",
        "# a\n\nb",
    );
    check(
        "<main><h1>a</h1><ul role=menu><li>c</li><p>b</p></main>",
        "# a\n\nb",
    );
}
