//! Other people's test data, which is not in the repository.

use std::path::{Path, PathBuf};

/// The path `name` in the folder that `LLMS_TXT_DATA` names. A test that calls this is `#[ignore]`d.
pub fn data(name: &str) -> PathBuf {
    let folder =
        std::env::var_os("LLMS_TXT_DATA").expect("LLMS_TXT_DATA must name the data folder");
    Path::new(&folder).join(name)
}
