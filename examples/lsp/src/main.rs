//! A language server for `llms.txt`: diagnostics, quick fixes, formatting, outline and links.
//!
//! Point an editor's LSP client at this program for files named `llms.txt`.

mod features;

use std::collections::HashMap;
use std::error::Error;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    self, DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Notification as _,
    PublishDiagnostics,
};
use lsp_types::request::{
    self, CodeActionRequest, DocumentLinkRequest, DocumentSymbolRequest, Formatting, Request as _,
};
use lsp_types::{
    DocumentLinkOptions, OneOf, PublishDiagnosticsParams, ServerCapabilities, TextDocumentSyncKind,
    Uri,
};

use features::File;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(serde_json::to_value(ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::FULL.into()),
        code_action_provider: Some(true.into()),
        document_formatting_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: None,
            work_done_progress_options: Default::default(),
        }),
        ..Default::default()
    })?)?;
    let mut server = Server::default();
    for message in &connection.receiver {
        match message {
            Message::Request(request) if connection.handle_shutdown(&request)? => break,
            Message::Request(request) => connection.sender.send(server.answer(request).into())?,
            Message::Notification(notification) => match server.update(notification) {
                Ok(Some(found)) => connection
                    .sender
                    .send(Notification::new(PublishDiagnostics::METHOD.into(), found).into())?,
                Ok(None) => {}
                Err(error) => eprintln!("{error}"),
            },
            Message::Response(_) => {}
        }
    }
    drop(connection);
    Ok(threads.join()?)
}

#[derive(Default)]
struct Server {
    docs: HashMap<String, llms_txt::LlmsTxt>,
}

impl Server {
    /// Follows the editor's buffers, and gives the diagnostics of the one that changed.
    fn update(&mut self, message: Notification) -> Result<Option<PublishDiagnosticsParams>> {
        fn params<N: notification::Notification>(message: Notification) -> Result<N::Params> {
            Ok(serde_json::from_value(message.params)?)
        }
        let (uri, text) = match message.method.as_str() {
            DidOpenTextDocument::METHOD => {
                let opened = params::<DidOpenTextDocument>(message)?.text_document;
                (opened.uri, Some(opened.text))
            }
            DidChangeTextDocument::METHOD => {
                let mut changed = params::<DidChangeTextDocument>(message)?;
                let Some(change) = changed.content_changes.pop() else {
                    return Ok(None);
                };
                (changed.text_document.uri, Some(change.text))
            }
            DidCloseTextDocument::METHOD => (
                params::<DidCloseTextDocument>(message)?.text_document.uri,
                None,
            ),
            _ => return Ok(None),
        };
        self.docs.remove(uri.as_str());
        if let Some(text) = text {
            self.docs
                .insert(uri.to_string(), llms_txt::parse_lenient(text)?);
        }
        let found = self
            .file(&uri)
            .map(|file| file.diagnostics())
            .unwrap_or_default();
        Ok(Some(PublishDiagnosticsParams::new(uri, found, None)))
    }

    fn answer(&self, request: Request) -> Response {
        fn with<R: request::Request>(
            request: Request,
            answer: impl FnOnce(R::Params) -> R::Result,
        ) -> Response {
            match serde_json::from_value(request.params) {
                Ok(params) => Response::new_ok(request.id, answer(params)),
                Err(error) => Response::new_err(
                    request.id,
                    ErrorCode::InvalidParams as i32,
                    error.to_string(),
                ),
            }
        }
        match request.method.as_str() {
            CodeActionRequest::METHOD => with::<CodeActionRequest>(request, |it| {
                Some(self.file(&it.text_document.uri)?.fixes(it.range))
            }),
            Formatting::METHOD => with::<Formatting>(request, |it| {
                Some(self.file(&it.text_document.uri)?.format())
            }),
            DocumentSymbolRequest::METHOD => with::<DocumentSymbolRequest>(request, |it| {
                Some(self.file(&it.text_document.uri)?.outline().into())
            }),
            DocumentLinkRequest::METHOD => with::<DocumentLinkRequest>(request, |it| {
                Some(self.file(&it.text_document.uri)?.links())
            }),
            method => Response::new_err(
                request.id,
                ErrorCode::MethodNotFound as i32,
                format!("no {method}"),
            ),
        }
    }

    fn file<'a>(&'a self, uri: &'a Uri) -> Option<File<'a>> {
        Some(File::new(uri, self.docs.get(uri.as_str())?))
    }
}
