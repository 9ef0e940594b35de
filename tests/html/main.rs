//! HTML to Markdown: each element, the markup of common highlighters, and what counts as content.

mod articles;
#[path = "../support/data.rs"]
mod data;
mod generators;
#[path = "../../src/collection/json.rs"]
mod json;
mod manuals;
mod sites;

use llms_txt::Url;
use llms_txt::html::to_markdown;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[track_caller]
fn check(html: &str, markdown: &str) {
    assert_eq!(to_markdown(html, None), format!("{markdown}\n"), "{html}");
}

/// A paragraph of running text in which `word` stands out.
fn prose(word: &str) -> String {
    format!(
        "<p>{word} {}</p>",
        "is part of a sentence that goes on. ".repeat(12)
    )
}

/// Asserts that the page's words `Keep1` to `Keep{count}` survive, and no `Drop`.
#[track_caller]
fn keeps(count: usize, page: &str) {
    let page = page.split('@').enumerate().map(|(at, piece)| match at % 2 {
        0 => piece.to_owned(),
        _ => prose(piece),
    });
    let markdown = to_markdown(&page.collect::<String>(), None);
    for number in 1..=count {
        assert!(
            markdown.contains(&format!("Keep{number}")),
            "no {number}: {markdown}"
        );
    }
    assert!(!markdown.contains("Drop"), "{markdown}");
}

#[test]
fn blocks() {
    check(
        "<H2>A <b>b</b><br>c</h3>d<p>e<p>f<hr>",
        "## A b c\n\nd\n\ne\n\nf\n\n---",
    );
    check("a<br>b<br><br>c", "a  \nb\n\nc");
    check(
        "<blockquote><p>a<p>b<footer>c</footer></blockquote>d",
        "> a\n>\n> b\n>\n> c\n\nd",
    );
    check("<dl><dt>a<dd>b<dt>c</dl>", "a\n\nb\n\nc");
}

#[test]
fn lists() {
    check("<ol start=3>a<li>b<li>c</ol>", "a\n\n3. b\n4. c");
    check(
        "<ul><li>a<ol><li>b<li>c</ol><li><li>d</ul>e",
        "- a\n  1. b\n  2. c\n- d\n\ne",
    );
    check(
        "<ol start=9><li><p>a<p>b<li><pre>c\n\n d</pre></ol>",
        "9. a\n\n   b\n\n10. ```\n    c\n\n     d\n    ```",
    );
    check("<ol start=99999999999><li>a</ol>", "1. a");
    check("<ul><li>a</li><ul><li>b</ul></ul>", "- a\n\n- b");
}

#[test]
fn inline_markup() {
    check(
        "a<b> b <i>c</i></b><b>d</b> <em> </em><del>e</del>",
        "a **b *c*d** ~~e~~",
    );
    check("<b>a<p>b</p></b>", "**a**\n\n**b**");
    check("<b><p>a</b></p><p>b", "a\n\nb");
    check("<code>a`b</code><code>`c </code>d", "``a`b`` `` `c `` d");
    check("10<sup>3</sup> a&nbsp; b\n  c", "10^3 a b c");
}

#[test]
fn text_stays_text() {
    check("1.&nbsp;a", r"1\. a");
    check(
        "a~b~ ~/c &amp;colon; <a href=d&amp;colon;>e</a>",
        r"a\~b\~ ~/c \&colon; [e](d&amp;colon;)",
    );
    check("a<math alttext='[b](c)<d>'></math>", "a$[b] (c)< d>$");
    check(
        "*a* _b_ c_d `e` &lt;f&gt; &amp;lt; [g](h) 1 &lt; 2",
        r"\*a\* \_b\_ c_d \`e\` \<f> \&lt; [g]\(h) 1 < 2",
    );
    check(
        "<p># a<p>- b<p>12. c<p>&gt; d<p>--e<p>1.5",
        "\\# a\n\n\\- b\n\n12\\. c\n\n\\> d\n\n--e\n\n1.5",
    );
    check("a!<a href='b (c)'>[d]</a>", r"a\![\[d\]](b%20\(c\))");
}

#[test]
fn links_and_images() {
    check(
        "<a href='java\nscript:x()'>a</a> <a href=b></a><a name=c>d</a>",
        "a d",
    );
    check(
        "<a href=a><img src=b alt='c]'></a>d<img src=e width=1>",
        r"[![c\]](b)](a)d",
    );
    check(
        "a<img src='data:image/png;base64,AA'><img src=data:, data-src=b>",
        "a![](b)",
    );
    check("<a href=a><h3>b</h3><p>c</p></a>", "### [b](a)\n\nc");
    check("<h2><a href=#a>b</a><a href=#a>¶</a></h2>", "## b");
}

#[test]
fn links_resolve_against_the_page_and_its_base_without_credentials() {
    let url = Url::parse("https://user:secret@example.com/a/b").unwrap();
    let links = "<a href=c>1</a> <a href=#d>2</a> <a href=mailto:e@example.com>3</a>";
    let expected = "[1](https://example.com/a/c) [2](#d) [3](mailto:e@example.com)\n";
    assert_eq!(to_markdown(links, Some(&url)), expected);
    let based = to_markdown(&format!("<base href=/x/>{links}"), Some(&url));
    assert_eq!(based, expected.replace("/a/", "/x/"));
}

#[test]
fn tables() {
    check(
        "<table><caption>t</caption><tr><th>a<th>b<tr><td rowspan=2>c|<td><p>d<p>e<td>f<tr><td colspan=2>g</table>",
        "t\n\n| a | b | |\n| --- | --- | --- |\n| c\\| | d<br>e | f |\n|  | g |  |",
    );
    check(
        "<table><tr><td>a<td>b</table>",
        "| | |\n| --- | --- |\n| a | b |",
    );
    check("<table><tr><td><h1>a</h1><td>b</table>", "# a\n\nb");
}

#[test]
fn formulas() {
    check(
        "a <math><msup><mi>x</mi><mn>2</mn></msup><mo>+</mo><mn>1</mn></math>",
        "a $x^{2} + 1$",
    );
    check(
        r"a <span><math><mi>x</mi><annotation>\frac{x}{2}</annotation></math><span aria-hidden=true>x2</span></span>",
        r"a $\frac{x}{2}$",
    );
}

#[test]
fn highlighted_code_keeps_its_lines_and_language() {
    let samples = [
        // Pygments in Sphinx, and with a column of numbers in MkDocs.
        "<div class='highlight-js notranslate'><div class=highlight><pre><span></span>a &lt; b\n\n  <span class=c1>c</span>\n</pre></div></div>",
        "<div class='language-js highlight'><table class=highlighttable><tr><td class=linenos><div><pre>1\n2\n3</pre></div>\
         <td class=code><div><pre><code><a href=#l-1></a>a &lt; b\n\n  c\n</code></pre></div></table></div>",
        // Prism, plain and in Docusaurus.
        "<pre class='line-numbers language-js'><code>a &lt; b\r\n\r\n  <span class='token comment'>c</span></code></pre>",
        "<pre class='prism-code language-js'><code><div class=token-line>a &lt; b<br></div><div class=token-line><br></div>\
         <div class=token-line>  c<br></div></code></pre><button>Copy</button>",
        // Shiki in VitePress, with lines as a grid, and in Expressive Code.
        "<div class='language-js line-numbers-mode'><button title=Copy></button><span class=lang>js</span><pre class=shiki><code>\
         <span class=line>a &lt; b</span>\n<span class=line></span>\n<span class=line>  c</span></code></pre>\
         <div class=line-numbers-wrapper><span>1</span><br><span>2</span></div></div>",
        "<pre data-language=js><code><span data-line>a<span class=twoslash-popup-container>: T</span> &lt; b</span>\
         <span data-line></span><span data-line>  c</span></code></pre>",
        "<pre data-language=js><code><div class=ec-line><div class=gutter>1</div><div class=code>a &lt; b</div></div>\
         <div class=ec-line><div class=code>\n</div></div><div class=ec-line><div class=code>  c</div></div></code></pre>",
        // Chroma, rustdoc's source view, and a tab that is not on top.
        "<pre><code data-lang=js><span class=line><span class=ln>1</span>a &lt; b\n</span><span class=line><span class=ln>2</span>\n</span>\
         <span class=line><span class=ln>3</span>  c\n</span></code></pre>",
        "<pre class=js><code><a href=#1>1</a>a &lt; b\n<a href=#2>2</a>\n<a href=#3>3</a>  c</code></pre>",
        "<div role=tabpanel hidden><div><code class=lang-js>a &lt; b<br><br>&nbsp; c</code></div></div>",
    ];
    for sample in samples {
        check(sample, "```js\na < b\n\n  c\n```");
    }
    check(
        "<pre class='language-a`b'>```\n1</pre>",
        "````\n```\n1\n````",
    );
    check("<pre class=line-numbers>1</pre>", "```\n1\n```");
}

#[test]
fn what_surrounds_the_text_is_dropped() {
    keeps(
        2,
        "<header>Drop</header><nav>Drop</nav><div class=siteSidebar>@Drop@</div><div>@Keep1@@Keep2@</div><footer>Drop</footer>",
    );
    keeps(
        2,
        "<div>@Drop@</div><main><h1>Keep1</h1>Keep2<p hidden>Drop<p style='display: none'>Drop</main>",
    );
    keeps(
        1,
        "<div>@Keep1@</div><div id=comments>@Drop@@Drop@@Drop@</div>",
    );
    keeps(
        3,
        "<div>Drop<h1>Keep1</h1><div class=a>@Keep2@@Keep3@</div><div class=b>Drop</div></div>",
    );
    keeps(
        2,
        "<main><div>@Keep1@@Keep2@</div><ul><li><a href=a>Drop</a></ul></main>",
    );
}

#[test]
fn content_survives_a_misleading_name() {
    keeps(
        2,
        "<form><div class=sidebar-layout>@Keep1@@Keep2@</div></form><div class=sidebar>Drop</div>",
    );
    keeps(
        2,
        "<div class=comments-open>@Keep1@@Keep2@</div><footer>@Drop@</footer>",
    );
    keeps(
        4,
        "<main>@Keep1@<section id=comments>Keep2</section><aside>Keep3</aside><p>a <span class=menu>Keep4</span></main>",
    );
    keeps(2, "<main>@Keep1@<div role=region hidden>Keep2</div></main>");
    keeps(
        3,
        "<div class=promo>@Keep1@</div><div class=promo>@Keep2@@a@</div><div class=promo>@Keep3@@a@</div>",
    );
    keeps(
        2,
        "@a@<p class=css-1ad3>Keep1<p class=kAdX>Keep2<p class=ad-slot>Drop",
    );
    keeps(1, "<div id=root></div><div hidden>@Keep1@</div>");
}

#[test]
fn a_text_in_parts_is_kept_whole() {
    keeps(
        2,
        "<section>@Keep1@@a@@a@@a@</section><section>@Keep2@</section>",
    );
    keeps(
        2,
        "<main><article>@Keep1@@a@</article><article>@Keep2@</article></main>",
    );
    keeps(
        2,
        "<div class=a>@Keep1@</div><div class=b><pre>Keep2</pre></div>",
    );
    keeps(
        2,
        &format!(
            "<div>@Keep1@</div><ul>{}</ul>",
            "<li><a href=a>Keep2 on a page of links</a>".repeat(200)
        ),
    );
}

#[test]
fn headed_parts_belong_together() {
    for page in [
        "<nav>Drop</nav><h1>Keep1</h1><section><h2>a</h2>@Keep2@@a@@a@</section>\
         <section><h2>b</h2><p>Keep3</section><section><h3>Keep4</h3></section><footer>Drop</footer>",
        "<h1>Keep1</h1><div><h2>a</h2>@Keep2@@a@</div><div class=b><h2>Keep3</h2><p>Keep4</div>",
        "<h1>Keep1</h1><section><h2>Keep2</h2><article>@Keep3@</article></section><section><h2>b</h2>Keep4</section>",
    ] {
        keeps(4, page);
    }
    keeps(
        1,
        "<section><h2>a</h2>@Keep1@</section><section><h2>Drop</h2><a href=a>Another story</a></section>",
    );
}

#[test]
fn comments_go_however_short_the_post() {
    keeps(
        2,
        "<div><h1>Keep1</h1><p>Keep2</div><div id=comments><h2>Drop</h2>@Drop@@Drop@@Drop@@Drop@</div>",
    );
    keeps(
        1,
        "<h1>a</h1>@a@<div class='post comments-open'>@Keep1@@a@</div>",
    );
    keeps(
        1,
        "<div class=cookies>@Drop@</div><div class=post-and-comments>@Keep1@@a@@a@</div>",
    );
}

#[test]
fn a_story_survives_what_stands_around_it() {
    let story = "@Keep1@@a@@a@@Keep2@";
    let lines = format!(
        "Keep1 {} Keep2",
        "A line of the story goes on.<br>".repeat(60)
    );
    for page in [
        "<main><h1>a</h1><p>A teaser.</main><div>%</div>",
        "<main><h1>a</h1></main><article>%</article>",
        "<main>Loading</main><div>%</div>",
        "<article><h1>a</h1>@a@</article><div>%</div>",
        "<div>@a@</div><form>%</form><footer>@a@@a@@a@@a@</footer>",
        "<div>@a@</div><div class=ad-margins>%</div><div hidden>@a@@a@@a@@a@</div>",
        "<div aria-hidden=true>%</div><div role=dialog>@Drop@</div>",
        "<noscript>%</noscript>",
        "<table><tr><td><a href=a>a</a><td><font>%</table>",
        "<div><a href=a>a<div>%</div></div><div class=a>@a@</div>",
        "<header><nav><a href=a>a</a><div>%</div>",
        "<div>@a@@a@@a@<div class=share>a<div>%</div></div><footer>@a@</footer>",
        "<div class=a>%</div><div class=b>@a@@a@@a@@a@@a@@a@@a@@a@@a@@a@</div>",
    ] {
        keeps(2, &page.replace('%', story));
        keeps(2, &page.replace('%', &lines));
    }
    keeps(
        1,
        "<main><h1>Keep1</h1></main><div class=consent>@Drop@@a@@a@@a@</div>",
    );
}

#[test]
fn a_cell_without_text_names_its_icon() {
    check(
        "<table><tr><th><svg aria-label=Yes></svg><th><svg><style>a</style><title>No</title></svg>\
         <th><i></i><span class=sr-only>Some</span><th>a<svg aria-label=b></svg><th><input type=checkbox checked></table>",
        "| Yes | No | Some | a | \\[x] |\n| --- | --- | --- | --- | --- |",
    );
}

#[test]
fn a_tab_stands_before_its_panel() {
    let tabs = "<div><button role=tab>npm</button> <button role=tab>yarn</button></div>";
    check(
        &format!(
            "{tabs}<div role=tabpanel><pre>a</pre></div> <div role=tabpanel hidden><pre>b</pre></div>"
        ),
        "npm\n\n```\na\n```\n\nyarn\n\n```\nb\n```",
    );
    check(
        &format!("{tabs}<div role=tabpanel>a</div>"),
        "npm\n\nyarn\n\na",
    );
    check(
        &format!(
            "<ul class=nav><li><a role=tab href=#a>A</a><li><a role=tab href=#b>B</a></ul>\
         <div role=tabpanel>{tabs}<p role=tabpanel>a<p role=tabpanel>b</div><div role=tabpanel>c</div>"
        ),
        "A\n\nnpm\n\na\n\nyarn\n\nb\n\nB\n\nc",
    );
}

#[test]
fn a_task_keeps_its_state() {
    check(
        "<ul><li><input type=checkbox checked> a<li><input type=CHECKBOX><label>b</label></ul>",
        "- [x] a\n- [ ] b",
    );
    check(
        "<ul><li><input type=checkbox><li><input checked>a</ul><input type=checkbox>b",
        "- a\n\nb",
    );
}

#[test]
fn a_page_without_text_gives_nothing() {
    let shell = "<title>App</title><noscript>Enable JavaScript.</noscript><div id=root><img src=a></div><script>a</script>";
    assert_eq!(to_markdown(shell, None), "");
    assert_eq!(to_markdown("", None), "");
}

#[test]
fn deep_nesting_needs_no_stack_and_no_long_prefix() {
    let convert = || {
        for open in [
            "<div>",
            "<blockquote>a",
            "<ul><li>a",
            "<table><tr><td>a<td>",
            "<h1><b>",
            "<math><mfrac>",
        ] {
            let html = open.repeat(5000) + "<p>end";
            let markdown = to_markdown(&format!("start{html}"), None);
            assert!(
                markdown.contains("end") && markdown.len() < 12 * html.len(),
                "{open}"
            );
        }
    };
    let thread = std::thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(convert);
    thread.unwrap().join().unwrap();
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_code_comes_out_as_it_went_in(code in "[a-c`<&*#][a-c`<>&*# \t\n]{0,40}[a-c`]") {
        let escaped = code.replace('&', "&amp;").replace('<', "&lt;");
        let markdown = to_markdown(&format!("<pre>{escaped}</pre>"), None);
        let (fence, rest) = markdown.split_once('\n').unwrap();
        prop_assert!(!code.contains(fence));
        prop_assert_eq!(rest, format!("{code}\n{fence}\n"));
    }
}
