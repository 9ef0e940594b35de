//! Says what a response is.

pub(crate) mod evidence;
mod gist;
pub(crate) mod notice;
mod phrases;
mod words;

pub(crate) use gist::{Topic, title};
