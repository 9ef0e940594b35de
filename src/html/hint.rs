//! What an element's name and attributes suggest about its part in the page.
//!
//! Class names are read as ordinary words, which are the same on most sites. A hint is only
//! evidence: `content` weighs it against what the element holds and where it stands.

use std::cell::LazyCell;

use super::kind::{Kind, Lowered, lower};
use super::note;
use super::token::Attributes;

/// An element's part in the page. If several apply, the latest in this list counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hint {
    None,
    /// A link to a place on its own page.
    Anchor,
    /// A link to the previous or the next page.
    Pager,
    /// One line of a code sample.
    Line,
    /// Words that the page sets apart from those beside them, such as a badge.
    Apart,
    /// The title of a box.
    Title,
    Date,
    /// One reader's comment.
    Post,
    /// Line numbers, if it holds nothing but digits.
    Gutter,
    /// A formula that a script will draw.
    Tex,
    /// The declaration of a function or a type.
    Signature,
    /// Named like something that surrounds content, such as a menu or a share bar.
    Doubtful,
    /// A sidebar, or a remark beside the text.
    Aside,
    /// Named like readers' comments.
    Comments,
    Footnote,
    /// An admonition, such as a warning or a tip.
    Note,
    /// A row of tabs, or an element around one.
    Tabs,
    /// The label that shows a panel.
    Tab,
    Article,
    Main,
    /// Declared to be navigation, a dialog, or the footer of the whole page.
    Chrome,
    /// Hidden until a script or a style shows it.
    Folded,
    /// What a tab shows.
    Panel,
    /// Never shown to a reader who sees the page.
    Hidden,
}

/// The hint for the element with this lower-case name. `in_content` tells whether it stands in the
/// main content, an article or a section.
pub(super) fn hint(name: &[u8], kind: Kind, attributes: Attributes, in_content: bool) -> Hint {
    let mut hint = match name {
        b"main" => Hint::Main,
        b"article" => Hint::Article,
        b"aside" => Hint::Aside,
        b"time" => Hint::Date,
        b"label" => Hint::Tab,
        b"header" if in_content => Hint::None,
        b"footer" if !in_content => Hint::Chrome,
        b"form" | b"header" | b"footer" => Hint::Doubtful,
        b"nav" | b"dialog" | b"search" => Hint::Chrome,
        b"noscript" => Hint::Hidden,
        _ => Hint::None,
    };
    // Within a sentence, `menu` or `comment` says what the words are about.
    let is_box = kind.is_block() || name.contains(&b'-');
    // Generators make the id of a section from its title.
    let mut id_is_title = kind == Kind::Section;
    let (mut id, mut is_unspoken) = ("", false);
    for (attribute, value) in attributes.iter() {
        let said = match lower(attribute.as_bytes(), &mut Lowered::default()) {
            b"class" => {
                id_is_title |= value.starts_with("sect");
                by_class(value, kind, is_box)
            }
            b"id" => {
                id = value;
                continue;
            }
            b"aria-hidden" => {
                is_unspoken = value == "true";
                continue;
            }
            b"href" if value.starts_with('#') => Hint::Anchor,
            b"rel" if matches!(value, "next" | "prev" | "previous" | "up") => Hint::Pager,
            b"role" => by_role(value),
            b"itemprop" if value.contains("articleBody") => Hint::Article,
            b"hidden" if value != "until-found" => Hint::Folded,
            b"style" => by_style(value),
            b"type" if value.starts_with("math/tex") => Hint::Tex,
            b"data-line" => Hint::Line,
            _ => continue,
        };
        hint = hint.max(said);
    }
    // An item, a cell or a heading is a part of something, and is judged with it.
    let is_part = kind.is_block() && !kind.is_container();
    if is_part && matches!(hint, Hint::Doubtful | Hint::Aside | Hint::Comments) {
        hint = Hint::None;
    }
    match by_words(if is_box && !is_part { id } else { "" }) {
        // A box's title is often hidden from screen readers, which read the box's label instead.
        _ if is_unspoken && hint != Hint::Title => hint.max(Hint::Folded),
        by_id @ Hint::Comments => hint.max(by_id),
        by_id @ (Hint::Post | Hint::Doubtful | Hint::Aside) if !id_is_title => hint.max(by_id),
        _ => hint,
    }
}

fn by_role(role: &str) -> Hint {
    match role {
        "main" => Hint::Main,
        "article" => Hint::Article,
        "note" | "doc-tip" | "doc-notice" => Hint::Note,
        "doc-footnote" | "doc-endnotes" => Hint::Footnote,
        "tablist" => Hint::Tabs,
        "tab" => Hint::Tab,
        "tabpanel" => Hint::Panel,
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
            ("display", "none") | ("visibility", "hidden") => Hint::Folded,
            ("user-select", "none") => Hint::Gutter,
            _ => Hint::None,
        }
    });
    hints.max().unwrap_or(Hint::None)
}

fn by_class(classes: &str, kind: Kind, is_box: bool) -> Hint {
    let hints = classes.split_ascii_whitespace().map(|class| match class {
        "line" | "code-line" => Hint::Line,
        "ln"
        | "lnt"
        | "lineno"
        | "linenos"
        | "linenumber"
        | "line-number"
        | "line-numbers"
        | "line-numbers-wrapper"
        | "gutter" => Hint::Gutter,
        "math" | "arithmatex" => Hint::Tex,
        "sig" | "code-header" | "memproto" => Hint::Signature,
        "sr-only" | "visually-hidden" | "visuallyhidden" | "screen-reader-text" | "skip-link"
        | "hideme" | "ttc" => Hint::Hidden,
        // `hidden md:block` shows on a wide screen.
        "hidden" if !classes.contains(':') => Hint::Folded,
        "sidenote" | "marginnote" if !is_box => Hint::Apart,
        _ if is_box => by_words(class),
        _ if class.len() < 5 => Hint::None,
        _ if class.ends_with("badge") => Hint::Apart,
        _ if class.ends_with("title") => Hint::Title,
        _ if class.contains("popup") => Hint::Doubtful,
        _ => Hint::None,
    });
    // The words for admonitions have other meanings too, as in `author-info`.
    let is_note = LazyCell::new(|| note::is_named(classes, kind));
    let hints = hints.filter(|&hint| hint != Hint::Note || *is_note);
    hints.max().unwrap_or(Hint::None)
}

/// The words of a name such as `site-footer`, `side_bar` or `shareTools`.
pub(super) fn words(name: &str) -> impl Iterator<Item = &[u8]> {
    let mut rest = name.as_bytes();
    std::iter::from_fn(move || {
        // Letters after a digit are part of a hash, as in `css-1ad3`.
        while !rest.first()?.is_ascii_alphabetic() {
            let hash = rest.iter().take_while(|byte| byte.is_ascii_alphanumeric());
            rest = &rest[hash.count().max(1)..];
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
        Some(word)
    })
}

fn by_words(name: &str) -> Hint {
    // Utility classes such as `top-[var(--nav-height)]` describe looks.
    if name.bytes().any(|byte| matches!(byte, b':' | b'[' | b'(')) {
        return Hint::None;
    }
    let (mut hint, mut last, mut may_be_note) = (Hint::None, Hint::None, false);
    let mut after_tab = false;
    for written in words(name) {
        let mut room = Lowered::default();
        let word = lower(written, &mut room);
        last = match word {
            // `has-sidebar`, `tag-social` and `comments-open` describe the content itself.
            b"has" | b"with" | b"without" | b"no" | b"and" | b"allow" | b"tag" | b"category"
            | b"language" | b"highlight" => return hint,
            b"open" | b"closed" | b"enabled" | b"disabled" | b"allowed"
                if last == Hint::Comments =>
            {
                return Hint::None;
            }
            b"list" | b"form" | b"area" | b"section" | b"thread" | b"container"
                if last == Hint::Post =>
            {
                Hint::Comments
            }
            b"pane" | b"panel" if after_tab => Hint::Panel,
            b"list" | b"bar" | b"nav" | b"buttons" if after_tab => Hint::Tabs,
            // In `kAdX`, `Ad` is part of a hash.
            b"ad" if written != b"ad" => Hint::None,
            _ => by_word(word),
        };
        after_tab = matches!(word, b"tab" | b"tabs");
        match last {
            Hint::Note => may_be_note = true,
            // These count only as the last word: `signature-type` is a part of a signature.
            Hint::Signature | Hint::Tabs => {}
            _ => hint = hint.max(last),
        }
    }
    match (hint, last) {
        (Hint::None, _) if may_be_note => Hint::Note,
        (_, Hint::Note) => hint,
        _ => hint.max(last),
    }
}

fn by_word(word: &[u8]) -> Hint {
    match word {
        b"comment" => Hint::Post,
        b"comments" | b"commentlist" | b"respond" | b"replies" => Hint::Comments,
        b"footnote" | b"footnotes" => Hint::Footnote,
        b"tabs" | b"tablist" => Hint::Tabs,
        b"tabpanel" => Hint::Panel,
        b"title" | b"heading" | b"header" => Hint::Title,
        b"signature" => Hint::Signature,
        b"sidebar" => Hint::Aside,
        [b'n', b'a', b'v', ..]
        | b"menu"
        | b"submenu"
        | b"breadcrumb"
        | b"breadcrumbs"
        | b"pagination"
        | b"pager"
        | b"toolbar"
        | b"dropdown"
        | b"masthead"
        | b"rail"
        | b"footer"
        | b"share"
        | b"sharing"
        | b"social"
        | b"follow"
        | b"related"
        | b"recommended"
        | b"recommendations"
        | b"trending"
        | b"popular"
        | b"teaser"
        | b"teasers"
        | b"promo"
        | b"sponsor"
        | b"sponsored"
        | b"ad"
        | b"ads"
        | b"advert"
        | b"advertisement"
        | b"advertising"
        | b"banner"
        | b"cta"
        | b"newsletter"
        | b"subscribe"
        | b"subscription"
        | b"signup"
        | b"login"
        | b"cookie"
        | b"cookies"
        | b"consent"
        | b"modal"
        | b"popup"
        | b"overlay"
        | b"feedback"
        | b"tags"
        | b"bio"
        | b"copyright"
        | b"skip"
        | b"noprint"
        | b"nocontent" => Hint::Doubtful,
        _ if note::is_frame(word) || note::kind(word).is_some() => Hint::Note,
        _ => Hint::None,
    }
}
