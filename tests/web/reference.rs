//! Clean indexes give the bytes of `llms_txt2ctx`.
//!
//! The snapshots are its output.

use std::path::Path;
use std::process::Command;

use crate::run::{finish, run_in};
use crate::scratch::scratch;
use crate::server::serve;

const PLAIN: &str = "# Kites\n\n> Plans and advice.\n\nLengths are in cm.\n\n- One\n- Two\n\n\
    ## Docs\n\n- [Knots](@/knots.md): Three of them\n- [Bridles](@/crlf.md)\n\n## Empty\n\n\
    ## Optional\n\n- [History](@/blank.md): Long ago\n";
const NO_SUMMARY: &str = "# Kites\r\n\r\nNo summary & <b>bold</b>\r\ndetails.\r\n\r\n## API\r\n- [Knots](@/knots.md)\r\n";
const QUOTED: &str = "# \"Kites\" & <Co>\n\n> It's \"windy\" > calm\n\n凧の話\n\n\
    ## 文档\n\n- [Tom's <b>](@/cjk.md): a < b && \"c\"\ttab\n- [凧 `x`](@/generated.md): 「注」: **more**\n";

#[test]
fn clean_indexes_give_the_recorded_bytes() {
    for_each_case(|name, _, _, ours| {
        // A snapshot does not see line ends.
        assert!(ours.ends_with(">\n") && !ours.contains('\r'));
        insta::assert_snapshot!(name, ours);
    });
}

#[test]
#[ignore = "needs LLMS_TXT_REFERENCE"]
fn llms_txt2ctx_prints_the_same_bytes() {
    let program = std::env::var_os("LLMS_TXT_REFERENCE").expect("the path of llms_txt2ctx");
    for_each_case(|_, folder, optional, ours| {
        let mut command = Command::new(&program);
        command.current_dir(folder).env("no_proxy", "*");
        command.args(["llms.txt", "--optional", optional]);
        assert_eq!(ours, finish(&mut command).out);
    });
}

/// Calls `check` with each case's name, its folder, its `--optional` and what `ctx` printed.
fn for_each_case(check: impl Fn(&str, &Path, &str, &str)) {
    let origin = serve(|exchange| {
        let page = match exchange.path() {
            "/knots.md" => "# Knots\n\n```rust\nif a < b && c { <Vec<u8>>::new() }\n```\n",
            "/crlf.md" => "# Bridles\r\n\r\nTwo legs.\r\n",
            "/blank.md" => "\n\nBlank lines around.\n\n\n",
            "/cjk.md" => "凧揚げ 🪁 without a line end",
            "/generated.md" => {
                "<!-- generated -->\n# A\n\n<img src=\"data:image/png;base64,AA\">\n\nB\n\n<!-- end -->"
            }
            _ => "",
        };
        exchange.reply(200, "Content-Type: text/markdown\r\n", page)
    });
    for (name, index, optional) in [
        ("plain", PLAIN, "False"),
        ("optional", PLAIN, "True"),
        ("no_summary", NO_SUMMARY, "False"),
        ("quoted", QUOTED, "False"),
    ] {
        let folder = scratch("reference", &[("llms.txt", &index.replace('@', &origin))]);
        let ours = run_in(
            &folder,
            &format!("ctx llms.txt --optional {optional} --allow-origin {origin}"),
        );
        assert_eq!((ours.code, ours.err.as_str()), (0, ""));
        check(name, &folder, optional, &ours.out);
    }
}
