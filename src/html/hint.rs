//! What an element's name and attributes suggest about its part in the page.
//!
//! A hint is only evidence. It is weighed against what the element holds and where it stands.

use super::kind::{Kind, Lowered, lower};
use super::names::{by_class, by_words};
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
    /// What an edit adds to a sample or removes from it.
    Added,
    Removed,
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

    Footnote,
    /// An admonition, such as a warning or a tip.
    Note,
    /// A row of tabs, or an element around one.
    Tabs,
    /// The label that shows a panel.
    Tab,
    Article,
    Main,

    /// Hidden until a script or a style shows it.
    Folded,
    /// What a tab shows.
    Panel,
    /// Named like readers' comments.
    Comments,
    /// Declared to be navigation, a dialog, or the footer of the whole page.
    Chrome,
    /// Never shown to a reader who sees the page.
    Hidden,
}

/// The kind and the hint of the element with this lower-case name; `None` if its tags are ignored.
/// `in_content` tells whether it stands in the main content, an article or a section.
pub(super) fn classify(
    name: &[u8],
    attributes: Attributes,
    in_content: bool,
) -> Option<(Kind, Hint)> {
    let mut kind = Kind::of(name)?;
    let mut hint = match name {
        b"main" => Hint::Main,
        b"article" => Hint::Article,
        b"aside" => Hint::Aside,
        b"time" => Hint::Date,
        b"ins" => Hint::Added,
        b"del" => Hint::Removed,
        b"label" => Hint::Tab,
        b"header" if in_content => Hint::None,
        b"footer" if !in_content => Hint::Chrome,
        b"form" | b"header" | b"footer" => Hint::Doubtful,
        b"nav" | b"dialog" | b"search" => Hint::Chrome,
        b"noscript" => Hint::Hidden,
        _ => Hint::None,
    };
    // On an inline element, a class such as `menu` says what its words are about, not what it is.
    let is_box = kind.is_block() || name.contains(&b'-');
    let is_frame = matches!(name, b"aside" | b"blockquote" | b"details");
    // Generators make the id of a section from its title.
    let mut id_is_title = kind == Kind::Section;
    let (mut id, mut unspoken, mut href, mut sort) = ("", "", None, "");
    for (attribute, value) in attributes.iter() {
        let mut room = Lowered::default();
        let attribute = lower(attribute.as_bytes(), &mut room);
        match attribute {
            b"id" => id = value,
            b"aria-hidden" => unspoken = value,
            b"href" => href = Some(value),
            b"type" => sort = value,
            b"role" if matches!(kind, Kind::Block | Kind::Span) => {
                kind = Kind::of_role(value).unwrap_or(kind);
            }
            b"class" => id_is_title |= value.starts_with("sect"),
            _ => {}
        }
        let said = match attribute {
            b"class" if is_frame && note::kind(value.as_bytes()).is_some() => Hint::Note,
            b"class" => by_class(value, kind, is_box),
            b"href" if value.starts_with('#') => Hint::Anchor,
            b"itemprop" if value == "datePublished" => Hint::Date,
            b"rel" if matches!(value, "next" | "prev" | "previous" | "up") => Hint::Pager,
            b"role" => by_role(value),
            b"itemprop" if value.contains("articleBody") => Hint::Article,
            b"hidden" if value != "until-found" => Hint::Folded,
            b"style" => by_style(value),
            b"type" if value.starts_with("math/tex") => Hint::Tex,
            b"data-line" => Hint::Line,
            _ if is_box && note::names_kind(attribute) && note::is_plain(value.as_bytes()) => {
                Hint::Note
            }
            _ => continue,
        };
        hint = hint.max(said);
    }
    // An item, a cell or a heading is a part of something, and is judged with it.
    let is_part = kind.is_block() && !kind.is_container();
    if is_part && matches!(hint, Hint::Doubtful | Hint::Aside | Hint::Comments) {
        hint = Hint::None;
    }
    let hint = match by_words(if is_box && !is_part { id } else { "" }) {
        // A box's title is often hidden from screen readers, which read the box's label instead.
        _ if unspoken == "true" && hint != Hint::Title => hint.max(Hint::Folded),
        by_id @ Hint::Comments => hint.max(by_id),
        by_id @ (Hint::Post | Hint::Doubtful | Hint::Aside) if !id_is_title => hint.max(by_id),
        _ => hint,
    };
    match (kind, lower(sort.as_bytes(), &mut Lowered::default())) {
        (Kind::Link, _) if href.is_none() => Some((Kind::Span, hint)),
        (Kind::Field, b"checkbox") => Some((Kind::Checkbox, hint)),
        (Kind::Field, b"radio" | b"hidden") => None,
        _ => Some((kind, hint)),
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
