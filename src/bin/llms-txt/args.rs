//! The command line, read against a table of flags.

use std::ffi::{OsStr, OsString};
use std::str::FromStr;

use crate::failure::{Failure, Outcome};

/// The one switch that `llms_txt2ctx` writes with a word after it. Any other would swallow a folder
/// called `no`.
const WITH_WORD: &str = "optional";

pub struct Command {
    pub name: &'static str,
    /// Their names. The last may end in `...`, for one or more.
    pub operands: &'static [&'static str],
    /// The first line stands in the overview too.
    pub about: &'static str,
    pub flags: &'static [&'static [Flag]],
    /// More text for the end of `--help`.
    pub appendix: Option<fn() -> String>,
    pub run: fn(&Args) -> Outcome,
}

pub struct Flag {
    /// Without dashes in front. On the command line, `_` may stand for a `-` in it.
    pub name: &'static str,
    pub short: Option<&'static str>,
    /// The name of its value. A switch has none, but may be written `--name=false`.
    pub value: Option<&'static str>,
    pub help: &'static str,
}

impl Flag {
    pub const fn switch(name: &'static str, help: &'static str) -> Flag {
        Flag {
            name,
            short: None,
            value: None,
            help,
        }
    }

    pub const fn valued(name: &'static str, value: &'static str, help: &'static str) -> Flag {
        Flag {
            name,
            short: None,
            value: Some(value),
            help,
        }
    }
}

pub struct Args {
    /// As many as the command names.
    pub operands: Vec<OsString>,
    flags: Vec<(&'static str, OsString)>,
}

impl Args {
    /// `None` if help is asked for.
    pub fn parse(
        command: &Command,
        words: impl Iterator<Item = OsString>,
    ) -> Outcome<Option<Args>> {
        let mut args = Args {
            operands: Vec::new(),
            flags: Vec::new(),
        };
        let mut words = words.peekable();
        while let Some(word) = words.next() {
            let Some(text) = word
                .to_str()
                .filter(|text| text.starts_with('-') && *text != "-")
            else {
                args.operands.push(word);
                continue;
            };
            let (name, attached) = text
                .split_once('=')
                .map_or((text, None), |(name, value)| (name, Some(value.into())));
            match name {
                "--" => args.operands.extend(&mut words),
                "-h" | "--help" => return Ok(None),
                _ => {
                    let flag = command.flag(name)?;
                    let value = match flag.value {
                        Some(value) => attached
                            .or_else(|| words.next())
                            .ok_or(format!("{name} needs a value: {value}")),
                        None => Some(
                            attached
                                .or_else(|| {
                                    words.next_if(|next| {
                                        flag.name == WITH_WORD && truth(next).is_some()
                                    })
                                })
                                .unwrap_or("true".into()),
                        )
                        .filter(|value| truth(value).is_some())
                        .ok_or(format!("{name} takes true or false")),
                    };
                    args.flags.push((flag.name, value.map_err(Failure::Usage)?));
                }
            }
        }
        command.check_operands(&args.operands)?;
        Ok(Some(args))
    }

    /// Each value given for `flag`, in order.
    pub fn values(&self, flag: &Flag) -> impl Iterator<Item = &OsStr> {
        self.flags
            .iter()
            .filter(|(name, _)| *name == flag.name)
            .map(|(_, value)| value.as_os_str())
    }

    /// The last value given for `flag`.
    pub fn value(&self, flag: &Flag) -> Option<&OsStr> {
        self.values(flag).last()
    }

    /// Whether the switch `flag` is on.
    pub fn is_on(&self, flag: &Flag) -> bool {
        self.value(flag).and_then(truth).unwrap_or(false)
    }

    /// Each value given for `flag`, as a `T`.
    pub fn all<T: FromStr>(&self, flag: &Flag) -> Outcome<Vec<T>> {
        let parse = |value: &OsStr| {
            value
                .to_str()
                .and_then(|text| text.parse().ok())
                .ok_or_else(|| {
                    let wanted = flag.value.unwrap_or_default();
                    Failure::usage(format!(
                        "--{} takes {wanted}, not `{}`",
                        flag.name,
                        value.display()
                    ))
                })
        };
        self.values(flag).map(parse).collect()
    }

    /// The last value given for `flag`, as a `T`.
    pub fn get<T: FromStr>(&self, flag: &Flag) -> Outcome<Option<T>> {
        Ok(self.all(flag)?.pop())
    }
}

impl Command {
    pub fn all_flags(&self) -> impl Iterator<Item = &'static Flag> {
        self.flags.iter().copied().flatten()
    }

    fn flag(&self, written: &str) -> Outcome<&'static Flag> {
        let long = written
            .strip_prefix("--")
            .map(|name| name.replace('_', "-"));
        let flag = self
            .all_flags()
            .find(|flag| long.as_deref() == Some(flag.name) || flag.short == Some(written));
        flag.ok_or_else(|| Failure::usage(format!("`{}` has no flag `{written}`", self.name)))
    }

    fn check_operands(&self, given: &[OsString]) -> Outcome {
        if let Some(missing) = self.operands.get(given.len()) {
            return Err(Failure::usage(format!("`{}` needs {missing}", self.name)));
        }
        let takes_more = self
            .operands
            .last()
            .is_some_and(|last| last.ends_with("..."));
        if given.len() > self.operands.len() && !takes_more {
            return Err(Failure::usage(format!(
                "`{}` takes only {}",
                self.name,
                self.operands.join(" ")
            )));
        }
        Ok(())
    }
}

/// The words that `llms_txt2ctx` takes for true and false.
fn truth(word: &OsStr) -> Option<bool> {
    match word.to_str()?.to_ascii_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "on" | "1" => Some(true),
        "false" | "f" | "no" | "n" | "off" | "0" => Some(false),
        _ => None,
    }
}
