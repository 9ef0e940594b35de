//! Reads class names and ids as ordinary words, which are the same on most sites.

use std::cell::LazyCell;

use super::hint::Hint;
use super::kind::{Kind, Lowered, lower};
use super::note;
use crate::markdown::scan::skip;

/// The hint that an element's classes give. Only those of a box are read word by word.
pub(super) fn by_class(classes: &str, kind: Kind, is_box: bool) -> Hint {
    let is_responsive = LazyCell::new(|| classes.contains(':'));
    let hints = classes.split_ascii_whitespace().map(|class| match class {
        "line" | "code-line" | "token-line" => Hint::Line,
        "ln" | "lnt" | "lineno" | "linenos" | "linenumber" | "gutter" => Hint::Gutter,
        "line-number" | "line-numbers" | "line-numbers-wrapper" => Hint::Gutter,
        "date" | "published" | "byline" | "dateline" | "timestamp" | "hentry" => Hint::Date,
        "src" if kind == Kind::Paragraph => Hint::Signature,
        "math" | "arithmatex" => Hint::Tex,
        "sig" | "signature" | "descname" | "def-line" | "code-header" | "memproto" => {
            Hint::Signature
        }
        "sr-only" | "visually-hidden" | "visuallyhidden" | "screen-reader-text" | "skip-link"
        | "hideme" | "ttc" => Hint::Hidden,
        // `hidden md:block` shows on a wide screen.
        "hidden" | "hide" | "is-hidden" if !*is_responsive => Hint::Folded,
        "sidenote" | "marginnote" if !is_box => Hint::Apart,
        "tab" if kind.is_list() => Hint::Tabs,
        _ if is_box => by_words(class),
        _ if class.len() < 3 => Hint::None,
        _ if class.ends_with("badge") => Hint::Apart,
        _ if class.ends_with("title") => Hint::Title,
        _ if class.contains("popup") => Hint::Doubtful,
        _ => change(class),
    });
    // The words for admonitions have other meanings too, as in `author-info`.
    let is_note = LazyCell::new(|| note::is_named(classes, kind));
    let hints = hints.filter(|&hint| hint != Hint::Note || *is_note);
    hints.max().unwrap_or(Hint::None)
}

/// Whether these classes or attributes mark a line as added or removed.
pub(super) fn change(names: &str) -> Hint {
    let found = words(names).find_map(|word| match word {
        b"add" | b"added" | b"addition" | b"ins" | b"inserted" => Some(Hint::Added),
        b"remove" | b"removed" | b"deletion" | b"del" | b"deleted" => Some(Hint::Removed),
        _ => None,
    });
    found.unwrap_or(Hint::None)
}

/// The words of a name such as `site-footer`, `side_bar` or `shareTools`.
pub(super) fn words(name: &str) -> impl Iterator<Item = &[u8]> {
    let mut rest = name.as_bytes();
    std::iter::from_fn(move || {
        // Letters after a digit are part of a hash, as in `css-1ad3`.
        while !rest.first()?.is_ascii_alphabetic() {
            rest = &rest[skip(rest, 0, |byte| byte.is_ascii_alphanumeric()).max(1)..];
        }
        let capitals = skip(rest, 0, |byte| byte.is_ascii_uppercase());
        let word;
        (word, rest) = rest.split_at(skip(rest, capitals, |byte| byte.is_ascii_lowercase()));
        Some(word)
    })
}

/// The hint that one class or an id gives.
pub(super) fn by_words(name: &str) -> Hint {
    // Utility classes such as `top-[var(--nav-height)]` describe looks.
    if name.bytes().any(|byte| matches!(byte, b':' | b'[' | b'(')) {
        return Hint::None;
    }
    let (mut hint, mut last, mut may_be_note) = (Hint::None, Hint::None, false);
    let mut after_tab = false;
    for written in words(name) {
        let mut room = Lowered::default();
        let word = lower(written, &mut room);
        let (after_comments, after_post) = (last == Hint::Comments, last == Hint::Post);
        last = match word {
            // `has-sidebar`, `tag-social` and `comments-open` describe the content itself.
            b"has" | b"with" | b"without" | b"no" | b"and" | b"allow" | b"language"
            | b"highlight" => return hint,
            b"tag" | b"category" if !may_be_note => return hint,
            b"open" | b"closed" | b"enabled" | b"disabled" if after_comments => return Hint::None,
            b"list" | b"form" | b"area" | b"section" | b"thread" if after_post => Hint::Comments,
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
        [b'n', b'a', b'v', ..] => Hint::Doubtful,
        b"menu" | b"submenu" | b"breadcrumb" | b"breadcrumbs" | b"pagination" | b"pager"
        | b"toolbar" | b"dropdown" | b"masthead" | b"rail" | b"footer" | b"share" | b"sharing"
        | b"social" | b"follow" | b"related" | b"recommended" | b"recommendations"
        | b"trending" | b"popular" | b"teaser" | b"teasers" | b"promo" | b"sponsor"
        | b"sponsored" | b"ad" | b"ads" | b"advert" | b"advertisement" | b"advertising"
        | b"banner" | b"cta" | b"newsletter" | b"subscribe" | b"subscription" | b"signup"
        | b"login" | b"cookie" | b"cookies" | b"consent" | b"modal" | b"popup" | b"overlay"
        | b"feedback" | b"tags" | b"bio" | b"copyright" | b"skip" | b"noprint" | b"nocontent" => {
            Hint::Doubtful
        }
        _ if note::is_frame(word) || note::kind(word).is_some() => Hint::Note,
        _ => Hint::None,
    }
}
