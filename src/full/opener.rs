//! The first line of fenced code, for those who must close that code or open it again.

use super::lines;
use crate::markdown::block::Block;
use crate::markdown::fence;
use crate::markdown::line::Kind;

/// An opener is written again for each part of its code, so only this much of its info is kept.
const INFO_BYTES: usize = 80;

#[derive(Clone, Copy)]
pub(crate) struct Opener<'a> {
    /// The indentation, bullets and `>` before the fence.
    prefix: &'a str,
    fence: &'a str,
    info: &'a str,
    /// Whether the code ends with a fence.
    pub(super) is_closed: bool,
}

impl<'a> Opener<'a> {
    /// The opener of `block`, if that is fenced code.
    pub(super) fn of(text: &'a str, block: &Block) -> Option<Self> {
        let is_fenced = matches!(block.kind, Kind::Fence | Kind::Unclosed)
            && text[block.content..].starts_with(['`', '~']);
        let fence = is_fenced.then(|| fence::run(text, block.content))?;
        let (info, next) = lines::line(text, block.content + fence.len());
        let code = text.get(next..block.end).unwrap_or_default();
        let last = lines::last_line(code).trim_start_matches([' ', '\t', '>']);
        Some(Opener {
            prefix: &text[block.start..block.content],
            fence,
            info: lines::prefix(info, INFO_BYTES),
            is_closed: block.kind == Kind::Fence && fence::closer_end(last, 0, fence).is_some(),
        })
    }

    /// A line that opens the code again, without its line end.
    pub(crate) fn opening(&self) -> String {
        self.closing() + self.info
    }

    /// A line that closes the code, without its line end.
    pub(crate) fn closing(&self) -> String {
        let blanked = |c| if matches!(c, '>' | '\t') { c } else { ' ' };
        self.prefix
            .chars()
            .map(blanked)
            .chain(self.fence.chars())
            .collect()
    }

    /// The bytes of both lines, with their line ends.
    pub(crate) fn size(&self) -> usize {
        2 * (self.prefix.len() + self.fence.len() + 1) + self.info.len()
    }
}
