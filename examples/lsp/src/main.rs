//! A language server for `llms.txt`: diagnostics, quick fixes, formatting, outline and links.
//!
//! Point an editor's LSP client at this program for files named `llms.txt`. The initialization
//! options silence or regrade rules:
//!
//! ```json
//! {"ignore": ["missing-notes"], "severity": {"relative-url": "error"}}
//! ```
//!
//! A document's URI is kept as the text that the editor sent. Editors leave `[` and `]` unescaped
//! in it, which the URI type of `lsp-types` refuses.

mod features;

use std::collections::HashMap;
use std::error::Error;
use std::process::ExitCode;

use llms_txt::lint::Config;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, from_value, json};

use features::File;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<ExitCode> {
    let (connection, threads) = Connection::stdio();
    let params = connection.initialize(json!({
        "textDocumentSync": lsp_types::TextDocumentSyncKind::FULL,
        "codeActionProvider": true,
        "documentFormattingProvider": true,
        "documentSymbolProvider": true,
        "documentLinkProvider": {},
    }))?;
    let mut server = Server::default();
    for problem in server.configure(&params["initializationOptions"]) {
        let message = json!({"type": lsp_types::MessageType::WARNING, "message": problem});
        connection
            .sender
            .send(Notification::new("window/showMessage".into(), message).into())?;
    }
    for message in &connection.receiver {
        match message {
            Message::Request(request) => connection.sender.send(server.answer(request).into())?,
            Message::Notification(notification) if notification.method == "exit" => break,
            Message::Notification(notification) if !server.is_shut_down => {
                if let Some(found) = server.update(notification) {
                    let method = "textDocument/publishDiagnostics".into();
                    connection
                        .sender
                        .send(Notification::new(method, found).into())?;
                }
            }
            _ => {}
        }
    }
    drop(connection);
    threads.join()?;
    Ok(ExitCode::from(u8::from(!server.is_shut_down)))
}

#[derive(Default)]
struct Server {
    docs: HashMap<String, llms_txt::LlmsTxt>,
    config: Config,
    is_shut_down: bool,
}

impl Server {
    /// Takes the initialization options, and gives a message for each name that is unknown.
    fn configure(&mut self, options: &Value) -> Vec<String> {
        let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
        let regraded = options["severity"].as_object().into_iter().flatten();
        let regraded = regraded.map(|(code, severity)| (code.clone(), Some(text(severity))));
        let ignored = options["ignore"].as_array().into_iter().flatten();
        let changes = regraded.chain(ignored.map(|code| (text(code), None)));
        let mut apply = |code: String, severity: Option<String>| -> Result<()> {
            let config = self.config.clone();
            self.config = match severity {
                Some(severity) => config.severity(code.parse()?, severity.parse()?),
                None => config.ignore(code.parse()?),
            };
            Ok(())
        };
        let errors = changes.filter_map(|(code, severity)| apply(code, severity).err());
        errors
            .map(|error| format!("llms-txt options: {error}"))
            .collect()
    }

    /// Follows the editor's buffers, and gives the diagnostics of the one that changed.
    fn update(&mut self, Notification { method, params }: Notification) -> Option<Value> {
        let uri = params["textDocument"]["uri"].as_str()?;
        let text = match method.as_str() {
            "textDocument/didOpen" => params["textDocument"]["text"].as_str(),
            "textDocument/didChange" => {
                params["contentChanges"].as_array()?.last()?["text"].as_str()
            }
            "textDocument/didClose" => None,
            _ => return None,
        };
        self.docs.remove(uri);
        match text.map(llms_txt::parse_lenient) {
            Some(Ok(doc)) => _ = self.docs.insert(uri.to_owned(), doc),
            Some(Err(error)) => eprintln!("{uri}: {error}"),
            None => {}
        }
        let found = self.file(uri).map(|file| file.diagnostics());
        Some(json!({"uri": uri, "diagnostics": found.unwrap_or_default()}))
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let file = params["textDocument"]["uri"]
            .as_str()
            .and_then(|uri| self.file(uri));
        let result = match method.as_str() {
            _ if self.is_shut_down => Err((
                ErrorCode::InvalidRequest,
                "the server has been shut down".into(),
            )),
            "shutdown" => Ok(Value::Null),
            "textDocument/codeAction" => from_value(params["range"].clone())
                .map(|range| json!(file.map(|file| file.fixes(range, &params["context"]["only"]))))
                .map_err(|error| (ErrorCode::InvalidParams, error.to_string())),
            "textDocument/formatting" => Ok(json!(file.map(|file| file.format()))),
            "textDocument/documentSymbol" => Ok(json!(file.map(|file| file.outline()))),
            "textDocument/documentLink" => Ok(json!(file.map(|file| file.links()))),
            _ => Err((
                ErrorCode::MethodNotFound,
                format!("{method} is not supported"),
            )),
        };
        self.is_shut_down |= method == "shutdown";
        match result {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn file<'a>(&'a self, uri: &'a str) -> Option<File<'a>> {
        Some(File::new(uri, self.docs.get(uri)?, &self.config))
    }
}
