//! The choices for a name that is taken.

use std::fmt;
use std::str::FromStr;

/// What an export does if its folder's name is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnCollision {
    /// Takes the first free name of `NAME-llms-2`, `NAME-llms-3` and so on.
    #[default]
    Fresh,
    /// Fails with [`WriteError::Exists`](super::WriteError::Exists).
    Fail,
    /// [Replaces](super#replacing-and-refreshing) an earlier export of the same index, unless
    /// files in it were added or edited. A page that fails keeps its old copy.
    Replace,
}

/// Reads `fresh`, `fail` or `replace`.
impl FromStr for OnCollision {
    type Err = UnknownOnCollision;

    fn from_str(name: &str) -> Result<OnCollision, UnknownOnCollision> {
        match name {
            "fresh" => Ok(OnCollision::Fresh),
            "fail" => Ok(OnCollision::Fail),
            "replace" => Ok(OnCollision::Replace),
            _ => Err(UnknownOnCollision),
        }
    }
}

/// The text is not the name of an [`OnCollision`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownOnCollision;

impl fmt::Display for UnknownOnCollision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the choice for a taken name must be fresh, fail or replace")
    }
}

impl std::error::Error for UnknownOnCollision {}
