//! The library's answers in the protocol's types.

use std::ops::Range;

use llms_txt::editor::{self, Encoding, LineIndex, Position, Symbol, SymbolKind};
use llms_txt::lint::{self, Severity};
use llms_txt::{LlmsTxt, Url};
use lsp_types as lsp;

pub struct File<'a> {
    uri: &'a lsp::Uri,
    doc: &'a LlmsTxt,
    lines: LineIndex<'a>,
}

impl<'a> File<'a> {
    pub fn new(uri: &'a lsp::Uri, doc: &'a LlmsTxt) -> Self {
        File {
            uri,
            doc,
            lines: LineIndex::new(doc.source(), Encoding::Utf16),
        }
    }

    pub fn diagnostics(&self) -> Vec<lsp::Diagnostic> {
        lint::lint(self.doc)
            .iter()
            .map(|found| self.diagnostic(found))
            .collect()
    }

    /// The fixes of the findings that touch `range`.
    pub fn fixes(&self, range: lsp::Range) -> Vec<lsp::CodeActionOrCommand> {
        let offset = |at: lsp::Position| {
            self.lines.offset(Position {
                line: at.line as usize,
                column: at.character as usize,
            })
        };
        let (start, end) = (offset(range.start), offset(range.end));
        let touching = lint::lint(self.doc)
            .into_iter()
            .filter(|it| it.span().start <= end && start <= it.span().end);
        let actions = touching.filter_map(|found| {
            let fix = found.fix()?;
            let edits = fix.edits().iter().map(|edit| {
                lsp::TextEdit::new(self.range(edit.span.clone()), edit.text.to_string())
            });
            Some(lsp::CodeAction {
                title: fix.title().to_owned(),
                kind: Some(lsp::CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![self.diagnostic(&found)]),
                edit: Some(lsp::WorkspaceEdit::new(
                    [(self.uri.clone(), edits.collect())].into(),
                )),
                is_preferred: Some(fix.is_safe()),
                ..Default::default()
            })
        });
        actions.map(Into::into).collect()
    }

    pub fn format(&self) -> Vec<lsp::TextEdit> {
        vec![lsp::TextEdit::new(
            self.range(0..self.doc.source().len()),
            llms_txt::write::format(self.doc),
        )]
    }

    pub fn outline(&self) -> Vec<lsp::DocumentSymbol> {
        editor::outline(self.doc)
            .iter()
            .map(|symbol| self.symbol(symbol))
            .collect()
    }

    /// Only web links: where a relative one leads depends on where the file is published.
    pub fn links(&self) -> Vec<lsp::DocumentLink> {
        let links = self.doc.links().filter_map(|link| {
            let target = Some(Url::parse(link.url()).ok()?.as_str().parse().ok()?);
            Some(lsp::DocumentLink {
                range: self.range(link.url_span()),
                target,
                tooltip: None,
                data: None,
            })
        });
        links.collect()
    }

    fn diagnostic(&self, found: &lint::Diagnostic) -> lsp::Diagnostic {
        lsp::Diagnostic {
            range: self.range(found.span()),
            severity: Some(match found.severity() {
                Severity::Error => lsp::DiagnosticSeverity::ERROR,
                Severity::Warning => lsp::DiagnosticSeverity::WARNING,
                Severity::Info => lsp::DiagnosticSeverity::INFORMATION,
            }),
            code: Some(lsp::NumberOrString::String(found.code().to_string())),
            source: Some("llms-txt".to_owned()),
            message: found.message().to_owned(),
            ..Default::default()
        }
    }

    #[expect(
        deprecated,
        reason = "the struct cannot be built without its `deprecated` field"
    )]
    fn symbol(&self, symbol: &Symbol<'_>) -> lsp::DocumentSymbol {
        lsp::DocumentSymbol {
            name: symbol.name.to_owned(),
            detail: symbol.url.map(str::to_owned),
            kind: if symbol.kind == SymbolKind::Entry {
                lsp::SymbolKind::FILE
            } else {
                lsp::SymbolKind::STRING
            },
            tags: None,
            deprecated: None,
            range: self.range(symbol.span.clone()),
            selection_range: self.range(symbol.name_span.clone()),
            children: Some(
                symbol
                    .children
                    .iter()
                    .map(|child| self.symbol(child))
                    .collect(),
            ),
        }
    }

    fn range(&self, span: Range<usize>) -> lsp::Range {
        let Range { start, end } = self.lines.range(span);
        let [start, end] =
            [start, end].map(|at| lsp::Position::new(at.line as u32, at.column as u32));
        lsp::Range::new(start, end)
    }
}
