#![doc = include_str!("manual.md")]

mod blocking;
pub(crate) mod credentials;
mod download;
mod error;
mod exchange;
mod folder;
mod future;
mod header;
pub(crate) mod location;
mod machine;
mod options;
mod page;
mod policy;
mod session;
pub(crate) mod soft_404;

pub use blocking::{run, run_serial};
pub use download::{Download, Downloaded};
pub use error::{Error, ErrorKind};
pub use exchange::{Fetch, Request, Response};
pub use folder::Folder;
pub use future::{run_async, run_async_with_sleep};
pub use machine::{Machine, Step};
pub use options::{Event, InvalidHeader, Options, Progress};
pub use policy::is_public;

pub(crate) use exchange::Purpose;
pub(crate) use folder::{IMAGES, regular_file};
pub(crate) use location::Location;
pub(crate) use page::Page;
pub(crate) use session::Session;
