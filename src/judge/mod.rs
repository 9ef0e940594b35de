//! Says what a response is. Every workflow asks [`judge`], and `manual.md` has its table.
//!
//! `notice` and `evidence` read only content, so they also serve where nothing is fetched.

#[cfg(feature = "fetch")]
pub(crate) mod address;
#[cfg(feature = "fetch")]
pub(crate) mod catch_all;
pub(crate) mod evidence;
mod gist;
pub(crate) mod notice;
mod phrases;
#[cfg(feature = "fetch")]
mod response;
mod words;

pub(crate) use gist::{Topic, title};
#[cfg(feature = "fetch")]
pub(crate) use response::{
    Asked, Verdict, Wanted, check_index, error, is_index, is_list, judge, may_be_index,
};
