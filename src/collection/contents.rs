//! What a collection is made of, before it is laid out as files.

use std::collections::HashMap;

use super::assets::Asset;
use super::relink::{self, Link};
use crate::expand::Context;
use crate::fetch::Error;

#[derive(Clone, Debug)]
pub(super) struct Contents {
    pub(super) context: Context,
    /// The images and relative links of each document, in the order of the documents.
    pub(super) links: Vec<Vec<Link>>,
    pub(super) assets: Vec<Asset>,
    pub(super) missing_images: Vec<Error>,
    /// For each document that is an old copy, by its link: why its page failed.
    pub(super) old_because: HashMap<String, String>,
}

impl Contents {
    pub(super) fn new(context: Context) -> Contents {
        Contents {
            links: context.documents().map(relink::find).collect(),
            context,
            assets: Vec::new(),
            missing_images: Vec::new(),
            old_because: HashMap::new(),
        }
    }
}
