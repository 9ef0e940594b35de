//! What a page says about itself: its base, its `<link>` elements and where it has moved.

use super::token::{Tag, Token, Tokens};

/// A page's references to other URLs, decoded but not resolved.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Head {
    /// The first `<base href>`.
    pub(crate) base: Option<String>,
    /// The `lang` of its root element.
    pub(crate) language: Option<String>,
    /// Every `<link>` with a `rel` and an `href`, in order.
    pub(crate) links: Vec<Link>,
    /// The target of the first meta refresh that is a redirect. One in `<noscript>` counts only if
    /// the page has no text of its own.
    pub(crate) refresh: Option<String>,
}

/// A `<link>` element.
#[derive(Debug, PartialEq)]
pub(crate) struct Link {
    /// The relations as written: separated by white space, in any case.
    pub(crate) rel: String,
    /// The `type` attribute.
    pub(crate) media_type: Option<String>,
    /// The `hreflang` attribute.
    pub(crate) language: Option<String>,
    pub(crate) href: String,
}

/// A refresh after more seconds than this is not a redirect: it ends a session or reloads the page.
const LONGEST_REDIRECT_DELAY: u32 = 10;

/// A page that only says where it has moved has at most this much text.
const LONGEST_NOTICE: usize = 200;

/// Reads the whole page, since frameworks that stream it put these elements into the body.
pub(crate) fn head(html: &str) -> Head {
    let mut head = Head::default();
    let mut templates = 0_usize;
    let (mut in_noscript, mut without_scripts) = (false, None);
    for token in Tokens::new(html) {
        match token {
            Token::Start(tag) if tag.is("template") => templates += 1,
            Token::End(name) if name.eq_ignore_ascii_case("template") => {
                templates = templates.saturating_sub(1);
            }
            Token::End(name) if name.eq_ignore_ascii_case("noscript") => in_noscript = false,
            Token::Start(tag) if templates == 0 => {
                if tag.is("noscript") {
                    in_noscript = true;
                } else if tag.is("meta") && in_noscript {
                    without_scripts = without_scripts.or_else(|| refresh(&tag));
                } else if tag.is("link") {
                    head.links.extend(link(&tag));
                } else if tag.is("html") && head.language.is_none() {
                    head.language = trimmed(&tag, "lang").filter(|it| !it.is_empty());
                } else if tag.is("base") && head.base.is_none() {
                    head.base = trimmed(&tag, "href");
                } else if tag.is("meta") && head.refresh.is_none() {
                    head.refresh = refresh(&tag);
                }
            }
            _ => {}
        }
    }
    if head.refresh.is_none() {
        head.refresh = without_scripts.filter(|target| only_leads_to(html, target));
    }
    head
}

/// Whether a page shows no text, or just a notice with a link to `target`.
fn only_leads_to(html: &str, target: &str) -> bool {
    let is_unseen = |name: &str| {
        let mut unseen = ["noscript", "title", "template"].iter();
        unseen.any(|unseen| name.eq_ignore_ascii_case(unseen))
    };
    let (mut unseen, mut text, mut linked) = (0_usize, 0, false);
    for token in Tokens::new(html) {
        match token {
            Token::Start(tag) if is_unseen(tag.name) && !tag.self_closing => unseen += 1,
            Token::End(name) if is_unseen(name) => unseen = unseen.saturating_sub(1),
            Token::Start(tag) if tag.is("a") => {
                linked |= trimmed(&tag, "href").is_some_and(|href| href == target);
            }
            Token::Text(words) if unseen == 0 => text += words.trim_ascii().len(),
            _ => {}
        }
    }
    text == 0 || (linked && text <= LONGEST_NOTICE)
}

fn trimmed(tag: &Tag, name: &str) -> Option<String> {
    Some(tag.attributes.get(name)?.trim_ascii().to_owned())
}

fn link(tag: &Tag) -> Option<Link> {
    Some(Link {
        rel: trimmed(tag, "rel")?,
        media_type: trimmed(tag, "type"),
        language: trimmed(tag, "hreflang").filter(|it| !it.is_empty()),
        href: trimmed(tag, "href")?,
    })
}

/// The URL in `content="0; url='target'"`, where `url=` and the quotes may be left out.
pub(crate) fn refresh(tag: &Tag) -> Option<String> {
    trimmed(tag, "http-equiv").filter(|name| name.eq_ignore_ascii_case("refresh"))?;
    let content = trimmed(tag, "content")?;
    let (delay, rest) = content.split_once([';', ',', ' '])?;
    let seconds: u32 = delay.split('.').next()?.parse().ok()?;
    let rest = rest.trim_start_matches([';', ',', ' ']).trim_ascii();
    let target = match rest.split_once('=') {
        Some((key, value)) if key.trim_ascii().eq_ignore_ascii_case("url") => value.trim_ascii(),
        _ => rest,
    };
    let target = match target.chars().next()? {
        quote @ ('"' | '\'') => target[1..].split(quote).next()?,
        _ => target,
    };
    (seconds <= LONGEST_REDIRECT_DELAY && !target.is_empty()).then(|| target.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_and_the_first_base_are_read() {
        let head = head(
            "<base target=_top><BASE HREF=/a/><base href=/b/><link rel=icon>\
             <!-- <link rel=a href=a> --><script>'<link rel=b href=b>'</script>\
             <template><link rel=c href=c></template>\
             <body><LINK Rel='describedby x' href=' ?a&amp;b ' type=text/markdown>",
        );
        assert_eq!(head.base.as_deref(), Some("/a/"));
        let link = Link {
            rel: "describedby x".into(),
            media_type: Some("text/markdown".into()),
            language: None,
            href: "?a&b".into(),
        };
        assert_eq!(head.links, [link]);
    }

    #[test]
    fn a_refresh_for_readers_without_scripts_leaves_no_real_page() {
        let start =
            "<title>T</title><noscript><meta http-equiv=refresh content='0;url=/a'>No.</noscript>";
        for (body, target) in [
            ("<p>Text", None),
            (
                "<p>Text<meta http-equiv=refresh content='0;/b'>",
                Some("/b"),
            ),
            ("<script>go()</script>", Some("/a")),
            ("Moved <a href=/a>here</a>.", Some("/a")),
            (&format!("<a href=/a>a</a>{}", "Text. ".repeat(50)), None),
        ] {
            assert_eq!(
                head(&format!("{start}{body}")).refresh.as_deref(),
                target,
                "{body}"
            );
        }
    }

    #[test]
    fn only_a_prompt_refresh_with_a_target_is_a_redirect() {
        for (content, target) in [
            ("0; url=/new.md", Some("/new.md")),
            ("0;URL = '/a b' c", Some("/a b")),
            ("10.5 , /a?b=c", Some("/a?b=c")),
            ("11; url=/logout", None),
            ("0", None),
            ("0; url=", None),
            ("soon; url=/a", None),
        ] {
            let html = format!("<meta http-equiv=Refresh content=\"{content}\">");
            assert_eq!(head(&html).refresh.as_deref(), target, "{content}");
        }
        assert_eq!(head("<meta name=refresh content='0;/a'>").refresh, None);
    }
}
