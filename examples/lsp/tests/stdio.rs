//! Drives the server as an editor does, counting in UTF-16 without the library's help.

use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const URI: &str = "file:///site/llms.txt";
const TEXT: &str = "# Kites\r\n> Plans.\r\n\r\n## Docs\r\n- [🪁🪁 Knöts](https://example.com/knots.md) - three\r\n";

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Editor {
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
    let mut command = Command::new(env!("CARGO_BIN_EXE_llms-txt-lsp"));
    let mut server = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let replies = BufReader::new(server.stdout.take().unwrap());
    let mut editor = Editor { server, replies };
    assert_eq!(
        editor.ask("initialize", json!({"capabilities": {}}))["capabilities"]["codeActionProvider"],
        true
    );
    editor.send(Notification::new("initialized".into(), json!({})));

    let opened =
        json!({"textDocument": {"uri": URI, "languageId": "markdown", "version": 1, "text": TEXT}});
    let found = editor.diagnostics_after("textDocument/didOpen", opened);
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
    editor.send(Notification::new("exit".into(), Value::Null));
    assert!(editor.server.wait().unwrap().success());
}
