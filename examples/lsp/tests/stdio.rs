//! Drives the server as an editor does, counting in UTF-16 without the library's help.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const URI: &str = "file:///site/[lang]/llms.txt";
const TEXT: &str = "# Kites\r\n> Plans.\r\n\r\n## Docs\r\n- [🪁🪁 Knöts](https://example.com/knots.md) - three\r\n";

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Editor {
    fn start(options: Value) -> Editor {
        let mut command = Command::new(env!("CARGO_BIN_EXE_llms-txt-lsp"));
        let mut server = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Editor { server, replies };
        let params = json!({"capabilities": {}, "initializationOptions": options});
        assert_eq!(
            editor.ask("initialize", params)["capabilities"]["codeActionProvider"],
            true
        );
        editor.send(Notification::new("initialized".into(), json!({})));
        editor
    }

    /// Opens `text`, and gives its diagnostics.
    fn open(&mut self, text: &str) -> Value {
        let opened = json!({"textDocument": {"uri": URI, "languageId": "markdown", "version": 1, "text": text}});
        self.send(Notification::new("textDocument/didOpen".into(), opened));
        let mut published = self.receive("params");
        assert_eq!(published["uri"], URI);
        published["diagnostics"].take()
    }

    fn exit(mut self) -> Option<i32> {
        self.send(Notification::new("exit".into(), Value::Null));
        self.server.wait().unwrap().code()
    }

    fn send(&mut self, message: impl Into<Message>) {
        message
            .into()
            .write(self.server.stdin.as_mut().unwrap())
            .unwrap();
    }

    fn receive(&mut self, key: &str) -> Value {
        serde_json::to_value(Message::read(&mut self.replies).unwrap()).unwrap()[key].take()
    }

    fn ask(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": URI});
        self.send(Request::new(1.into(), method.into(), params));
        self.receive("result")
    }

    fn diagnostics_after(&mut self, method: &str, params: Value) -> Value {
        self.send(Notification::new(method.into(), params));
        self.receive("params")["diagnostics"].take()
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({"start": {"line": line, "character": start}, "end": {"line": line, "character": end}})
}

fn apply(text: &str, edit: &Value) -> String {
    let offset = |end: &str| {
        let [line, column] =
            ["line", "character"].map(|key| edit["range"][end][key].as_u64().unwrap() as usize);
        text.split_inclusive('\n')
            .take(line)
            .map(|line| line.encode_utf16().count())
            .sum::<usize>()
            + column
    };
    let mut units: Vec<u16> = text.encode_utf16().collect();
    units.splice(
        offset("start")..offset("end"),
        edit["newText"].as_str().unwrap().encode_utf16(),
    );
    String::from_utf16(&units).unwrap()
}

#[test]
fn a_fault_after_emoji_in_a_crlf_file_is_located_and_repaired() {
    let mut editor = Editor::start(Value::Null);
    let found = editor.open(TEXT);
    assert_eq!(
        (&found[0]["code"], &found[0]["range"], &found[1]),
        (&json!("notes-separator"), &range(4, 44, 47), &Value::Null)
    );

    let links = editor.ask("textDocument/documentLink", json!({}));
    assert_eq!(
        links,
        json!([{"range": range(4, 15, 43), "target": "https://example.com/knots.md"}])
    );
    let outline = editor.ask("textDocument/documentSymbol", json!({}));
    assert_eq!(outline[1]["children"][0]["selectionRange"], range(4, 3, 13));
    let edits = editor.ask(
        "textDocument/formatting",
        json!({"options": {"tabSize": 2, "insertSpaces": true}}),
    );
    assert_eq!(
        apply(TEXT, &edits[0]),
        "# Kites\r\n\r\n> Plans.\r\n\r\n## Docs\r\n\r\n- [🪁🪁 Knöts](https://example.com/knots.md): three\r\n"
    );

    let actions = editor.ask(
        "textDocument/codeAction",
        json!({"range": range(4, 45, 45), "context": {"diagnostics": found}}),
    );
    let fixed = apply(TEXT, &actions[0]["edit"]["changes"][URI][0]);
    assert_eq!(fixed, TEXT.replace(") - ", "): "));
    let changed =
        json!({"textDocument": {"uri": URI, "version": 2}, "contentChanges": [{"text": fixed}]});
    assert_eq!(
        editor.diagnostics_after("textDocument/didChange", changed),
        json!([])
    );

    editor.ask("shutdown", json!({}));
    assert_eq!(editor.exit(), Some(0));
}

#[test]
fn the_exit_code_is_0_only_after_shutdown() {
    assert_eq!(Editor::start(Value::Null).exit(), Some(1));

    let mut editor = Editor::start(Value::Null);
    drop(editor.server.stdin.take());
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
}

#[test]
fn requests_after_shutdown_are_refused() {
    let mut editor = Editor::start(Value::Null);
    editor.ask("shutdown", json!({}));
    for method in ["textDocument/documentSymbol", "shutdown"] {
        editor.send(Request::new(
            2.into(),
            method.into(),
            json!({"textDocument": {"uri": URI}}),
        ));
        assert_eq!(editor.receive("error")["code"], -32600);
    }
    assert_eq!(editor.exit(), Some(0));
}

#[test]
fn code_actions_are_only_of_the_kinds_asked_for() {
    let mut editor = Editor::start(Value::Null);
    editor.open(TEXT);
    for (only, count) in [
        (json!(["source.organizeImports"]), 0),
        (json!(["refactor", "quickfix"]), 1),
    ] {
        let params =
            json!({"range": range(4, 45, 45), "context": {"diagnostics": [], "only": only}});
        let actions = editor.ask("textDocument/codeAction", params);
        assert_eq!(actions.as_array().unwrap().len(), count);
    }
    editor.exit();
}

#[test]
fn relative_links_open_files() {
    let mut editor = Editor::start(Value::Null);
    editor.open("# T\n- [A](<a b.md#x>)\n- [B](../b.md)\n- [C](/docs/c.md)\n- [D](#d)\n- [E](javascript:e)\n- [F](//example.com/[f])");
    let links = editor.ask("textDocument/documentLink", json!({}));
    let targets: Vec<_> = links
        .as_array()
        .unwrap()
        .iter()
        .map(|link| link["target"].as_str().unwrap())
        .collect();
    assert_eq!(
        targets,
        [
            "file:///site/[lang]/a%20b.md",
            "file:///site/b.md",
            "file:///site/[lang]/docs/c.md",
            "https://example.com/[f]"
        ]
    );
    editor.exit();
}

#[test]
fn initialization_options_silence_and_regrade_rules() {
    let options =
        json!({"ignore": ["notes-separator", "typo"], "severity": {"insecure-url": "error"}});
    let mut editor = Editor::start(options);
    assert!(
        editor.receive("params")["message"]
            .as_str()
            .unwrap()
            .contains("\"typo\"")
    );
    let found = editor.open(&TEXT.replace("https:", "http:"));
    assert_eq!(
        (&found[0]["code"], &found[0]["severity"], &found[1]),
        (&json!("insecure-url"), &json!(1), &Value::Null)
    );
    editor.exit();
}

#[test]
fn full_text_is_neither_formatted_nor_fixed() {
    let mut editor = Editor::start(Value::Null);
    let page = |name: &str| {
        format!(
            "# {name}\nSource: https://example.com/{name}\n\nTie the line to the spar, and pull it tight.\n\n"
        )
    };
    editor.open(&["Knots", "Sails", "Reels"].map(page).concat());
    assert_eq!(editor.ask("textDocument/formatting", json!({})), json!([]));
    let all = json!({"start": {"line": 0, "character": 0}, "end": {"line": 99, "character": 0}});
    assert_eq!(
        editor.ask("textDocument/codeAction", json!({"range": all})),
        json!([])
    );
    editor.exit();
}
