//! What an element's name and attributes say about its part in the page.
//!
//! Class names are read as ordinary words, which are the same on most sites.

use super::kind::{Kind, Lowered, lower};
use super::token::Attributes;

/// An element's part in the page. Of two hints, the later in this list counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hint {
    None,
    /// One line of a code sample.
    Line,
    /// Line numbers, if it holds nothing but digits.
    Gutter,
    /// The page's header, unless it stands in an article or section.
    Header,
    /// An `<aside>`: a sidebar or a remark.
    Aside,
    /// Named like something that surrounds content.
    Doubtful,
    /// A remark within the text.
    Note,
    /// The label that shows a panel.
    Tab,
    /// What a tab shows.
    Panel,
    Article,
    Main,
    /// Declared to be navigation, a footer or a dialog.
    Chrome,
    /// What readers wrote below the text.
    Comments,
    Hidden,
}

/// The hint for the element with this lower-case name.
pub(super) fn hint(name: &[u8], kind: Kind, attributes: Attributes) -> Hint {
    let mut hint = match name {
        b"main" => Hint::Main,
        b"article" => Hint::Article,
        b"header" => Hint::Header,
        b"aside" => Hint::Aside,
        b"form" => Hint::Doubtful,
        b"nav" | b"footer" | b"dialog" | b"search" => Hint::Chrome,
        b"noscript" => Hint::Hidden,
        _ => Hint::None,
    };
    // Within a sentence, `menu` or `comment` marks what the words are about.
    let container = name.contains(&b'-')
        || kind.is_list()
        || matches!(
            kind,
            Kind::Block | Kind::Section | Kind::Paragraph | Kind::Table
        );
    let (mut id, mut named_after_heading, mut role) = ("", kind == Kind::Section, "");
    for (attribute, value) in attributes.iter() {
        let said = match lower(attribute.as_bytes(), &mut Lowered::default()) {
            b"class" => {
                named_after_heading |= value.starts_with("sect");
                by_class(value, container)
            }
            b"id" => {
                id = value;
                continue;
            }
            b"role" => {
                role = value;
                by_role(value)
            }
            b"itemprop" if value.contains("articleBody") => Hint::Article,
            b"hidden" if value != "until-found" => Hint::Hidden,
            b"aria-hidden" if value == "true" => Hint::Hidden,
            b"style" => by_style(value),
            b"data-line" => Hint::Line,
            _ => continue,
        };
        hint = hint.max(said);
    }
    // A closed tab or accordion is content that waits for a click.
    match (role, hint) {
        ("tabpanel", Hint::Hidden | Hint::None) => return Hint::Panel,
        ("region", Hint::Hidden) => return Hint::Note,
        _ => {}
    }
    if container && !named_after_heading && !matches!(hint, Hint::Main | Hint::Article) {
        hint = hint.max(by_words(id));
    }
    hint
}

/// Whether an element is called `comments`, `comment-list` or the like, and nothing besides.
pub(super) fn is_plainly_comments(attributes: Attributes) -> bool {
    let names = ["id", "class"]
        .into_iter()
        .filter_map(|name| attributes.raw(name));
    let mut rests = names.filter_map(|name| name.strip_prefix("comment"));
    rests.any(|rest| {
        let last = rest.rsplit(['-', '_']).next().unwrap_or(rest);
        matches!(
            last,
            "s" | "list" | "area" | "section" | "thread" | "container"
        )
    })
}

fn by_role(role: &str) -> Hint {
    match role {
        "main" => Hint::Main,
        "article" => Hint::Article,
        "note" | "doc-footnote" | "doc-endnotes" | "doc-tip" | "doc-notice" => Hint::Note,
        "tab" => Hint::Tab,
        "complementary" => Hint::Aside,
        "navigation" | "banner" | "contentinfo" | "search" | "dialog" | "alertdialog" | "menu"
        | "menubar" | "toolbar" => Hint::Chrome,
        "tooltip" => Hint::Hidden,
        _ => Hint::None,
    }
}

fn by_style(style: &str) -> Hint {
    if !style.contains("none") && !style.contains("hidden") {
        return Hint::None;
    }
    let declarations = style.split(';').filter_map(|rule| rule.split_once(':'));
    let hints = declarations.map(|(property, value)| {
        match (property.trim(), value.trim_end_matches("!important").trim()) {
            ("display", "none") | ("visibility", "hidden") => Hint::Hidden,
            ("user-select", "none") => Hint::Gutter,
            _ => Hint::None,
        }
    });
    hints.max().unwrap_or(Hint::None)
}

fn by_class(classes: &str, container: bool) -> Hint {
    let hints = classes.split_ascii_whitespace().map(|class| match class {
        "line" => Hint::Line,
        "ln"
        | "lnt"
        | "lineno"
        | "linenos"
        | "linenumber"
        | "line-number"
        | "line-numbers"
        | "line-numbers-wrapper"
        | "gutter" => Hint::Gutter,
        "sr-only" | "visually-hidden" | "visuallyhidden" | "screen-reader-text" | "skip-link" => {
            Hint::Hidden
        }
        // `hidden md:block` shows on a wide screen.
        "hidden" if !classes.contains(':') => Hint::Hidden,
        _ if container => by_words(class),
        _ if class.contains("popup") => Hint::Doubtful,
        _ => Hint::None,
    });
    hints.max().unwrap_or(Hint::None)
}

/// Reads a name such as `site-footer`, `side_bar` or `shareTools` word by word.
fn by_words(name: &str) -> Hint {
    let mut hint = Hint::None;
    let mut after_comment = false;
    let mut rest = name.as_bytes();
    while let Some(&first) = rest.first() {
        // Utility classes such as `top-[var(--nav-height)]` describe looks.
        if matches!(first, b':' | b'[' | b'(') {
            return Hint::None;
        }
        // Letters after a digit are part of a hash, as in `css-1ad3`.
        if !first.is_ascii_alphabetic() {
            let hash = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric());
            rest = &rest[hash.count().max(1)..];
            continue;
        }
        let capitals = rest
            .iter()
            .take_while(|byte| byte.is_ascii_uppercase())
            .count();
        let small = rest[capitals..]
            .iter()
            .take_while(|byte| byte.is_ascii_lowercase());
        let word;
        (word, rest) = rest.split_at(capitals + small.count());
        let mut room = Lowered::default();
        let word = lower(word, &mut room);
        let said = match word {
            // `has-sidebar` and `tag-social` describe the content itself.
            b"has" | b"with" | b"without" | b"no" | b"tag" | b"category" | b"language"
            | b"highlight" => return hint,
            // A lone `comment` is also what API documentation calls its text.
            b"list" | b"form" | b"area" | b"section" | b"thread" | b"container"
                if after_comment =>
            {
                Hint::Comments
            }
            // `comments-open` and `allow-comments` are said of the post.
            b"open" | b"closed" | b"enabled" | b"disabled" | b"allowed" | b"allow" => {
                return if hint == Hint::Comments {
                    Hint::None
                } else {
                    hint
                };
            }
            b"ad" if capitals > 0 || rest.first().is_some_and(u8::is_ascii_digit) => Hint::None,
            _ => by_word(word),
        };
        after_comment = word == b"comment";
        hint = hint.max(said);
    }
    hint
}

fn by_word(word: &[u8]) -> Hint {
    match word {
        b"comments" | b"commentlist" | b"respond" | b"replies" => Hint::Comments,
        b"admonition" | b"callout" | b"note" | b"tip" | b"caution" | b"footnote" | b"footnotes" => {
            Hint::Note
        }
        b"nav" | b"navbar" | b"navigation" | b"menu" | b"submenu" | b"breadcrumb"
        | b"breadcrumbs" | b"pagination" | b"pager" | b"toolbar" | b"dropdown" | b"masthead"
        | b"sidebar" | b"rail" | b"footer" | b"share" | b"sharing" | b"social" | b"follow"
        | b"related" | b"recommended" | b"recommendations" | b"trending" | b"popular"
        | b"teaser" | b"teasers" | b"promo" | b"sponsor" | b"sponsored" | b"ad" | b"ads"
        | b"advert" | b"advertisement" | b"advertising" | b"banner" | b"cta" | b"newsletter"
        | b"subscribe" | b"subscription" | b"signup" | b"login" | b"cookie" | b"cookies"
        | b"consent" | b"modal" | b"popup" | b"overlay" | b"feedback" | b"tags" | b"bio"
        | b"copyright" | b"skip" | b"noprint" | b"nocontent" => Hint::Doubtful,
        _ => Hint::None,
    }
}
