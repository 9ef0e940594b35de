#![doc = include_str!("manual.md")]

mod blocking;
pub(crate) mod credentials;
mod download;
mod error;
mod error_kind;
mod fetcher;
mod folder;
mod future;
mod header;
pub(crate) mod location;
mod machine;
mod options;
mod page;
mod policy;
mod preview;
mod request;
mod response;
mod session;
mod setting;

pub use blocking::{run, run_serial};
pub use download::{Download, Downloaded};
pub use error::Error;
pub use error_kind::{ErrorKind, Obstacle};
pub use fetcher::Fetch;
pub use folder::Folder;
pub use future::{run_async, run_async_with_sleep};
pub use machine::{Machine, Step};
pub use options::{Event, InvalidHeader, Options, Progress};
pub use policy::{AddressPolicy, is_public};
pub use request::Request;
pub use response::Response;
pub use setting::Setting;

pub(crate) use folder::{IMAGES, regular_file};
pub(crate) use location::Location;
pub(crate) use page::{Page, Relation};
pub(crate) use request::Purpose;
#[cfg(feature = "collection")]
pub(crate) use request::check_size;
pub(crate) use response::Validators;
pub(crate) use session::Session;
