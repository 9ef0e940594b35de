//! The index as a web page.

mod block;
mod emphasis;
mod inline;

use crate::LlmsTxt;

/// The policy forbids every script and request, should an escape ever be missed.
const HEAD: &str = r#"<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --line: #8886; --shade: #8882; }
body { max-width: 48rem; margin: 2rem auto; padding: 0 1rem; font: 1rem/1.55 system-ui, sans-serif; overflow-wrap: break-word; }
h1, h2, h3 { line-height: 1.25; }
h2 { margin-top: 2rem; padding-bottom: .3rem; border-bottom: 1px solid var(--line); }
blockquote { margin: 1rem 0; padding: 0 1rem; border-left: .25rem solid var(--line); }
li { margin: .3rem 0; }
code, pre { background: var(--shade); border-radius: .25rem; font: .9em ui-monospace, monospace; }
code { padding: .1em .3em; }
pre { padding: .75rem; overflow-x: auto; }
table { border-collapse: collapse; display: block; overflow-x: auto; }
th, td { padding: .3rem .6rem; border: 1px solid var(--line); text-align: start; }
</style>
<title>"#;

/// The inline Markdown in `range` of the source, as HTML.
#[cfg(feature = "generate")]
pub(crate) fn inline_html(doc: &LlmsTxt, range: std::ops::Range<usize>) -> String {
    let mut out = String::new();
    inline::InlineWriter::new(doc).paragraph(&mut out, range, None);
    out
}

/// A standalone HTML page that shows the index as the parser reads it, in light and dark.
///
/// The page runs nothing and loads nothing. Raw HTML stays text, an image becomes a link to it,
/// and only http(s), relative, `mailto:` and `tel:` URLs are links. A link to `page.html.md` points
/// at `page.html`.
///
/// ```
/// let doc = llms_txt::parse("# Kites\n- [<b>Knots</b>](knots.html.md): *new*\n")?;
/// let page = llms_txt::write::preview(&doc);
/// assert!(page.contains(r#"<a href="knots.html">&lt;b&gt;Knots&lt;/b&gt;</a>: <em>new</em>"#));
/// # Ok::<(), llms_txt::ParseError>(())
/// ```
pub fn preview(doc: &LlmsTxt) -> String {
    let source = doc.source();
    let mut out = String::with_capacity(HEAD.len() + source.len() + source.len() / 3 + 256);
    out.push_str(HEAD);
    inline::push_text(&mut out, doc.title().unwrap_or("llms.txt"));
    out.push_str("</title>\n</head>\n<body dir=\"auto\">\n");
    block::render(&mut out, doc);
    out.push_str("</body>\n</html>\n");
    out
}
