//! Lays a table's cells out as the rows of a Markdown table.

use super::kind::Kind;
use super::tree::Node;

/// Spans are honoured this far to the right, which bounds the empty cells that one row can cost.
const SPANNED_COLUMNS: usize = 32;

/// The rows so far, each as `| a | b |`.
#[derive(Default)]
pub(super) struct Grid {
    rows: String,
    /// How many cells the current row has.
    column: usize,
    /// How many the first row has, and where it ends.
    first: Option<(usize, usize)>,
    widest: usize,
    headed: bool,
    /// For each column, how many rows a cell from above still covers, the current one included.
    covered: [u16; SPANNED_COLUMNS],
}

impl Grid {
    /// Adds `cell`, whose content is `markdown`.
    pub(super) fn cell(&mut self, cell: &Node, markdown: &str) {
        while self.covered.get(self.column).is_some_and(|&rows| rows > 0) {
            self.put("");
        }
        self.headed |= self.first.is_none() && cell.kind == Kind::HeaderCell;
        let span = |name| {
            cell.attributes()
                .raw(name)
                .and_then(|span| span.parse().ok())
        };
        let (columns, rows): (u16, u16) =
            (span("colspan").unwrap_or(1), span("rowspan").unwrap_or(1));
        let start = self.column;
        self.put(markdown);
        while self.column < SPANNED_COLUMNS.min(start + usize::from(columns)) {
            self.put("");
        }
        for covered in self.covered.iter_mut().take(self.column).skip(start) {
            *covered = rows;
        }
    }

    fn put(&mut self, markdown: &str) {
        self.rows
            .push_str(if self.column == 0 { "| " } else { " " });
        for (at, piece) in markdown.split('|').enumerate() {
            self.rows.push_str(if at == 0 { "" } else { "\\|" });
            self.rows.push_str(piece);
        }
        self.rows.push_str(" |");
        self.column += 1;
    }

    pub(super) fn end_row(&mut self) {
        if self.column == 0 {
            return;
        }
        self.first.get_or_insert((self.column, self.rows.len()));
        self.widest = self.widest.max(std::mem::take(&mut self.column));
        self.rows.push('\n');
        self.covered = self.covered.map(|rows| rows.saturating_sub(1));
    }

    /// The table. Markdown demands a header as wide as any row, so a missing one is left blank.
    pub(super) fn finish(mut self) -> String {
        self.end_row();
        let Some((columns, end)) = self.first else {
            return String::new();
        };
        let (header, columns, body) = match self.headed {
            true => (&self.rows[..end], columns, &self.rows[end + 1..]),
            false => ("|", 0, &self.rows[..]),
        };
        let padding = " |".repeat(self.widest - columns);
        format!(
            "{header}{padding}\n|{}\n{body}",
            " --- |".repeat(self.widest)
        )
    }
}
