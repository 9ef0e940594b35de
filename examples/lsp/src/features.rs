//! The library's answers in the protocol's types.

use std::ops::Range;

use llms_txt::editor::{self, Encoding, LineIndex, Position, Symbol, SymbolKind};
use llms_txt::lint::{self, Config, Severity};
use llms_txt::{LlmsTxt, Url, UrlError};
use lsp_types as lsp;
use serde_json::{Value, json};

pub struct File<'a> {
    uri: &'a str,
    doc: &'a LlmsTxt,
    config: &'a Config,
    lines: LineIndex<'a>,
}

impl<'a> File<'a> {
    pub fn new(uri: &'a str, doc: &'a LlmsTxt, config: &'a Config) -> Self {
        let lines = LineIndex::new(doc.source(), Encoding::Utf16);
        File {
            uri,
            doc,
            config,
            lines,
        }
    }

    pub fn diagnostics(&self) -> Vec<lsp::Diagnostic> {
        let found = self.config.apply(lint::lint(self.doc));
        found.iter().map(|found| self.diagnostic(found)).collect()
    }

    /// The fixes of the findings that touch `range`. `only` lists the kinds of action that the
    /// editor wants, or is null for all.
    pub fn fixes(&self, range: lsp::Range, only: &Value) -> Vec<Value> {
        let wants_fixes =
            |kinds: &Vec<Value>| kinds.iter().any(|kind| kind == "quickfix" || kind == "");
        if !only.as_array().is_none_or(wants_fixes) || self.is_named_full_text() {
            return Vec::new();
        }
        let offset = |at: lsp::Position| {
            self.lines.offset(Position {
                line: at.line as usize,
                column: at.character as usize,
            })
        };
        let (start, end) = (offset(range.start), offset(range.end));
        let touching = (self.config.apply(lint::lint(self.doc)).into_iter())
            .filter(|it| it.span().start <= end && start <= it.span().end);
        let actions = touching.filter_map(|found| {
            let fix = found.fix()?;
            let edits = fix.edits().iter().map(|edit| {
                lsp::TextEdit::new(self.range(edit.span.clone()), edit.text.to_string())
            });
            Some(json!({
                "title": fix.title(),
                "kind": "quickfix",
                "diagnostics": [self.diagnostic(&found)],
                "edit": {"changes": {self.uri: edits.collect::<Vec<_>>()}},
                "isPreferred": fix.is_safe(),
            }))
        });
        actions.collect()
    }

    /// There is no edit for a file that is formatted already, or that is no index.
    pub fn format(&self) -> Vec<lsp::TextEdit> {
        let (source, formatted) = (self.doc.source(), llms_txt::write::format(self.doc));
        if formatted == source || self.is_named_full_text() {
            return Vec::new();
        }
        vec![lsp::TextEdit::new(self.range(0..source.len()), formatted)]
    }

    /// The library tells full text by its content, which a file of one page may not show.
    fn is_named_full_text(&self) -> bool {
        self.uri.ends_with("/llms-full.txt")
    }

    pub fn outline(&self) -> Vec<lsp::DocumentSymbol> {
        editor::outline(self.doc)
            .iter()
            .map(|symbol| self.symbol(symbol))
            .collect()
    }

    pub fn links(&self) -> Vec<Value> {
        let links = self.doc.links().filter_map(|link| {
            Some(json!({"range": self.range(link.url_span()), "target": self.target(link.url())?}))
        });
        links.collect()
    }

    /// Where `url` leads. A relative one leads to a file, and this file's folder is taken for the
    /// root of the site.
    fn target(&self, url: &str) -> Option<String> {
        let url = if url.starts_with("//") {
            &format!("https:{url}")
        } else {
            url
        };
        match Url::parse(url) {
            Err(UrlError::Relative) if !url.starts_with('#') => {}
            absolute => return absolute.ok().map(String::from),
        }
        // `Url` knows only http(s), so the path is resolved under a host that is then dropped.
        let path = self
            .uri
            .find("://")
            .and_then(|at| Some(at + 3 + self.uri[at + 3..].find('/')?))?;
        let file = Url::parse(&format!("http://localhost{}", &self.uri[path..])).ok()?;
        let target = file
            .join(&format!("./{}", url.trim_start_matches('/')))
            .ok()?;
        Some([&self.uri[..path], target.path()].concat())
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
