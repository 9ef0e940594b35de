//! Writes the JSON objects of a manifest.

use std::fmt::{self, Display};

use crate::Url;
use crate::write::JsonString;

/// The members of a JSON object, each as it is written.
#[derive(Default)]
pub(super) struct Object(Vec<String>);

impl Object {
    pub(super) fn value(mut self, key: &str, json: impl Display) -> Object {
        self.0.push(format!("\"{key}\": {json}"));
        self
    }

    pub(super) fn text<'a>(self, key: &str, text: impl Into<JsonString<'a>>) -> Object {
        self.value(key, text.into())
    }

    pub(super) fn url(self, key: &str, url: &Option<Url>) -> Object {
        self.text(key, url.as_ref().map(Url::as_str))
    }

    pub(super) fn if_some(self, key: &str, json: Option<impl Display>) -> Object {
        json.into_iter()
            .fold(self, |object, json| object.value(key, json))
    }

    pub(super) fn if_text(self, key: &str, text: &Option<String>) -> Object {
        self.if_some(key, text.as_deref().map(JsonString::from))
    }

    /// The text of a whole file, with a line for each member.
    pub(super) fn into_file(self) -> String {
        format!("{{\n  {}\n}}\n", self.0.join(",\n  "))
    }
}

impl Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{{{}}}", self.0.join(", "))
    }
}

pub(super) fn join(objects: impl Iterator<Item = Object>, between: &str) -> String {
    let objects = objects.map(|object| object.to_string());
    objects.collect::<Vec<_>>().join(between)
}

/// An array with a line for each object.
pub(super) fn lines(objects: impl Iterator<Item = Object>) -> String {
    match join(objects, ",\n    ") {
        objects if objects.is_empty() => "[]".to_owned(),
        objects => format!("[\n    {objects}\n  ]"),
    }
}
