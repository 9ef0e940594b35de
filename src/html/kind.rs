//! Sorts HTML elements into the kinds that conversion treats differently.

/// The elements that conversion tells apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Text,
    Span,
    Link,
    Strong,
    Emphasis,
    Deleted,
    Superscript,
    Subscript,
    Code,
    Math,
    /// The formula's source, inside `Math`.
    Annotation,
    Formula(Layout),
    Image,
    Break,
    Base,
    Button,
    Checkbox,
    /// A field that a reader fills in.
    Field,
    /// A script, a style, a player or a drawing, whose text is not for reading.
    Widget,
    // The rest are blocks.
    Block,
    Section,
    Paragraph,
    /// The caption of a part that folds.
    Summary,
    Heading(u8),
    Quote,
    Pre,
    Rule,
    List,
    NumberedList,
    Definitions,
    Item,
    Term,
    Definition,
    Table,
    Row,
    Cell,
    HeaderCell,
}

/// A MathML element that arranges its children.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layout {
    Above,
    Below,
    BelowAndAbove,
    Fraction,
    SquareRoot,
    Root,
    Row,
}

/// Room for the longest name that anything here looks for.
pub(super) type Lowered = [u8; 16];

/// `name` in lower case; empty if it is too long to be known.
#[inline]
pub(super) fn lower<'a>(name: &[u8], room: &'a mut Lowered) -> &'a [u8] {
    let Some(lowered) = room.get_mut(..name.len()) else {
        return b"";
    };
    for (lowered, byte) in lowered.iter_mut().zip(name) {
        *lowered = byte.to_ascii_lowercase();
    }
    lowered
}

impl Kind {
    /// The kind of the element with this lower-case name; `None` if its tags are ignored.
    pub(super) fn of(name: &[u8]) -> Option<Kind> {
        Some(match name {
            b"a" => Kind::Link,
            b"b" | b"strong" => Kind::Strong,
            b"i" | b"em" | b"var" => Kind::Emphasis,
            b"del" | b"s" | b"strike" => Kind::Deleted,
            b"sup" => Kind::Superscript,
            b"sub" => Kind::Subscript,
            b"code" | b"tt" | b"kbd" | b"samp" => Kind::Code,
            b"math" => Kind::Math,
            b"annotation" => Kind::Annotation,
            b"msup" | b"mover" => Kind::Formula(Layout::Above),
            b"msub" | b"munder" => Kind::Formula(Layout::Below),
            b"msubsup" | b"munderover" => Kind::Formula(Layout::BelowAndAbove),
            b"mfrac" => Kind::Formula(Layout::Fraction),
            b"msqrt" => Kind::Formula(Layout::SquareRoot),
            b"mroot" => Kind::Formula(Layout::Root),
            b"mtr" => Kind::Formula(Layout::Row),
            b"img" => Kind::Image,
            b"br" => Kind::Break,
            b"base" => Kind::Base,
            b"input" | b"select" | b"textarea" => Kind::Field,
            b"button" => Kind::Button,
            b"script" | b"style" | b"title" | b"template" | b"svg" | b"canvas" | b"iframe"
            | b"video" | b"audio" | b"object" | b"datalist" | b"noembed" | b"noframes" | b"rp" => {
                Kind::Widget
            }
            b"div" | b"main" | b"article" | b"aside" | b"nav" | b"header" | b"footer" | b"form"
            | b"center" | b"figure" | b"details" | b"dialog" | b"address" | b"fieldset"
            | b"hgroup" | b"search" => Kind::Block,
            b"section" => Kind::Section,
            b"p" | b"figcaption" | b"caption" | b"legend" => Kind::Paragraph,
            b"summary" => Kind::Summary,
            [b'h', level @ b'1'..=b'6'] => Kind::Heading(level - b'0'),
            b"blockquote" => Kind::Quote,
            b"pre" | b"xmp" | b"listing" => Kind::Pre,
            b"hr" => Kind::Rule,
            b"ul" | b"menu" | b"dir" => Kind::List,
            b"ol" => Kind::NumberedList,
            b"dl" => Kind::Definitions,
            b"li" => Kind::Item,
            b"dt" => Kind::Term,
            b"dd" => Kind::Definition,
            b"table" => Kind::Table,
            b"tr" => Kind::Row,
            b"td" => Kind::Cell,
            b"th" => Kind::HeaderCell,
            b"html" | b"head" | b"body" | b"thead" | b"tbody" | b"tfoot" | b"colgroup" | b"col"
            | b"meta" | b"link" | b"source" | b"track" | b"area" | b"param" | b"embed" | b"wbr"
            | b"frame" | b"path" | b"use" => return None,
            _ => Kind::Span,
        })
    }

    /// The part of a table that an ARIA role makes of a `<div>` or a `<span>`.
    pub(super) fn of_role(role: &str) -> Option<Kind> {
        Some(match role {
            "table" | "grid" => Kind::Table,
            "row" => Kind::Row,
            "cell" | "gridcell" | "rowheader" => Kind::Cell,
            "columnheader" => Kind::HeaderCell,
            _ => return None,
        })
    }

    pub(super) fn is_block(self) -> bool {
        self >= Kind::Block
    }

    /// Whether this is a block that can stand by itself, unlike an item or a cell.
    pub(super) fn is_container(self) -> bool {
        use Kind::*;
        self.is_list() || matches!(self, Block | Section | Paragraph | Quote | Table)
    }

    pub(super) fn is_cell(self) -> bool {
        matches!(self, Kind::Cell | Kind::HeaderCell)
    }

    pub(super) fn is_list(self) -> bool {
        matches!(self, Kind::List | Kind::NumberedList | Kind::Definitions)
    }
}
