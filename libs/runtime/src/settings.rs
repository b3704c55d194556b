//! Typed settings. [`settings!`](crate::settings!) declares a struct whose fields are read from
//! environment variables. The configuration reference and the chart's rules are generated from
//! these structs, so a field's comment is written for an operator.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

pub use anyhow::Result;
use anyhow::{Context, bail};
use reqwest::Url;

use crate::Secret;

/// Declares a settings struct. A field is `name: Type = "VARIABLE" or "default"`. Without a default
/// its type is an `Option` or a `Vec`. Without a variable it is another settings struct.
#[macro_export]
macro_rules! settings {
    ($(#[$attribute:meta])* pub struct $name:ident {$(
        $(#[doc = $line:literal])*
        $visibility:vis $field:ident: $type:ty $(= $variable:literal $(or $default:literal)?)?,
    )*}) => {
        $(#[$attribute])*
        pub struct $name { $($(#[doc = $line])* $visibility $field: $type,)* }

        impl $name {
            /// Fails at the first bad value, with the variable's name and how to fix it.
            pub fn from_env() -> $crate::settings::Result<Self> {
                $crate::settings::Field::read("", "", &|name| std::env::var(name).ok())
            }
        }

        impl $crate::settings::Field for $name {
            fn read(_: &str, _: &str, source: $crate::settings::Source) -> $crate::settings::Result<Self> {
                Ok(Self {$(
                    $field: $crate::settings::Field::read(
                        concat!($($variable)?), concat!($($($default)?)?), source,
                    )?,
                )*})
            }

            fn describe(_: $crate::settings::Variable) -> Vec<$crate::settings::Variable> {
                [$(<$type as $crate::settings::Field>::describe($crate::settings::Variable {
                    name: concat!($($variable)?),
                    default: concat!($($($default)?)?),
                    meaning: concat!($($line),*),
                    is_secret: false,
                })),*].concat()
            }
        }
    };
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Variable {
    pub name: &'static str,
    /// Empty if it has none.
    pub default: &'static str,
    pub meaning: &'static str,
    pub is_secret: bool,
}

/// Gives a variable's value.
pub type Source<'a> = &'a dyn Fn(&str) -> Option<String>;

/// The variables that a settings struct reads.
pub fn variables<T: Field>() -> Vec<Variable> {
    T::describe(Variable::default())
}

/// A settings struct as it is when no variable is set.
pub fn defaults<T: Field>() -> T {
    T::read("", "", &|_| None).expect("every default is valid")
}

/// A type that a settings struct may hold.
pub trait Field: Sized {
    fn read(name: &str, default: &str, source: Source) -> Result<Self>;

    fn describe(variable: Variable) -> Vec<Variable> {
        vec![variable]
    }
}

/// A type that is written as one variable's text.
pub trait Value: Sized {
    /// What to give, as the end of the sentence "Give …".
    const EXPECTED: &str;
    /// Whether a bad value may hold a password, and so is left out of the error.
    const MAY_BE_SECRET: bool = false;

    fn parse(text: &str) -> Option<Self>;
}

/// An empty variable counts as unset, as Helm and compose set them.
fn given(name: &str, source: Source) -> Option<String> {
    source(name).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn parse<T: Value>(name: &str, text: &str) -> Result<T> {
    match T::parse(text) {
        Some(value) => Ok(value),
        None if T::MAY_BE_SECRET => bail!("{name} can't be used. Give {}.", T::EXPECTED),
        None => bail!("{name} is {text:?}. Give {}.", T::EXPECTED),
    }
}

impl<T: Value> Field for T {
    fn read(name: &str, default: &str, source: Source) -> Result<Self> {
        parse(name, given(name, source).as_deref().unwrap_or(default))
    }
}

impl<T: Value> Field for Option<T> {
    fn read(name: &str, _: &str, source: Source) -> Result<Self> {
        given(name, source).map(|text| parse(name, &text)).transpose()
    }
}

/// Comma-separated items.
impl Field for Vec<String> {
    fn read(name: &str, default: &str, source: Source) -> Result<Self> {
        let text = given(name, source).unwrap_or_else(|| default.to_owned());
        Ok(text.split(',').map(str::trim).filter(|it| !it.is_empty()).map(str::to_owned).collect())
    }
}

/// From `NAME`, or from the file that `NAME_FILE` names. A file that can't be read fails at once.
impl Field for Option<Secret> {
    fn read(name: &str, _: &str, source: Source) -> Result<Self> {
        let Some(path) = given(&format!("{name}_FILE"), source) else {
            return Ok(source(name).filter(|value| !value.is_empty()).map(Secret::Value));
        };
        let secret = Secret::File(path.into());
        secret.reveal().with_context(|| format!("{name}_FILE must name a readable file"))?;
        Ok(Some(secret))
    }

    fn describe(variable: Variable) -> Vec<Variable> {
        vec![Variable { is_secret: true, ..variable }]
    }
}

/// A number that may be 0. A plain integer in a settings struct must be above 0.
#[derive(Clone, Copy, Debug)]
pub struct Count(pub usize);

impl Value for Count {
    const EXPECTED: &str = "a whole number, such as 2";

    fn parse(text: &str) -> Option<Self> {
        text.parse().ok().map(Self)
    }
}

/// A limit that 0 turns off.
#[derive(Clone, Copy, Debug)]
pub struct LimitOrZero<T>(pub T);

impl<T: std::str::FromStr> Value for LimitOrZero<T> {
    const EXPECTED: &str = "a whole number, or 0 for no limit";

    fn parse(text: &str) -> Option<Self> {
        text.parse().ok().map(Self)
    }
}

macro_rules! values {
    ($($type:ty: $expected:literal, $is_valid:expr;)*) => {$(
        impl Value for $type {
            const EXPECTED: &str = $expected;

            fn parse(text: &str) -> Option<Self> {
                text.parse().ok().filter($is_valid)
            }
        }
    )*};
}

values! {
    String: "text", |_| true;
    PathBuf: "a path", |_| true;
    bool: "true or false", |_| true;
    SocketAddr: "an IP address and a port, such as 127.0.0.1:8080", |_| true;
    u16: "a whole number from 1 to 65535", |it| *it > 0;
    u32: "a whole number from 1 to 4294967295", |it| *it > 0;
    u64: "a whole number above 0", |it| *it > 0;
    i64: "a whole number above 0", |it| *it > 0;
    usize: "a whole number above 0", |it| *it > 0;
}

impl Value for Duration {
    const EXPECTED: &str = "a number of seconds above 0, such as 30 or 0.5";

    fn parse(text: &str) -> Option<Self> {
        Self::try_from_secs_f64(text.parse().ok().filter(|seconds| *seconds > 0.0)?).ok()
    }
}

impl Value for Url {
    const EXPECTED: &str = "an address that starts with http:// or https://";
    const MAY_BE_SECRET: bool = true;

    fn parse(text: &str) -> Option<Self> {
        Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
    }
}

#[cfg(test)]
#[allow(dead_code, reason = "these structs are not read from the environment")]
mod tests {
    use super::*;

    settings! {
        pub struct Inner {
            /// A key,
            /// on two lines.
            key: Option<Secret> = "KEY",
        }
    }

    settings! {
        pub struct Outer {
            rows: u16 = "ROWS" or "10",
            wait: Option<Duration> = "WAIT",
            url: Option<Url> = "URL",
            names: Vec<String> = "NAMES" or "a,b",
            inner: Inner,
        }
    }

    fn read(name: &str, value: &str) -> Result<Outer> {
        Outer::read("", "", &|wanted| (wanted == name).then(|| value.to_owned()))
    }

    #[test]
    fn a_variable_that_is_unset_or_blank_gives_its_default() {
        assert_eq!((defaults::<Outer>().rows, read("ROWS", " ").unwrap().rows), (10, 10));
        assert_eq!(read("ROWS", " 7 ").unwrap().rows, 7);
        assert_eq!(read("WAIT", "0.5").unwrap().wait, Some(Duration::from_millis(500)));
        assert_eq!(read("NAMES", "c, ,d").unwrap().names, ["c", "d"]);
        assert_eq!(read("KEY", " k").unwrap().inner.key.unwrap().reveal().unwrap(), " k");
    }

    #[test]
    fn a_bad_value_is_refused_with_its_variable_and_the_fix_and_no_password() {
        for (name, value, expected) in [
            ("ROWS", "0", r#"ROWS is "0". Give a whole number from 1 to 65535."#),
            ("ROWS", "70000", r#"ROWS is "70000". Give a whole number from 1 to 65535."#),
            ("WAIT", "inf", r#"WAIT is "inf". Give a number of seconds above 0"#),
            ("WAIT", "NaN", r#"WAIT is "NaN". Give a number of seconds above 0"#),
            ("URL", "ftp://me:hush@host", "URL can't be used. Give an address that starts with"),
            ("KEY_FILE", "/no/such/file", "KEY_FILE must name a readable file"),
        ] {
            let error = read(name, value).err().unwrap().to_string();
            assert!(error.starts_with(expected) && !error.contains("hush"), "{error}");
        }
    }

    #[test]
    fn a_struct_lists_its_own_variables_and_those_of_its_parts() {
        let all = variables::<Outer>();
        let names: Vec<_> = all.iter().map(|it| it.name).collect();
        assert_eq!(names, ["ROWS", "WAIT", "URL", "NAMES", "KEY"]);
        assert_eq!((all[0].default, all[0].is_secret), ("10", false));
        assert_eq!((all[4].meaning, all[4].is_secret), (" A key, on two lines.", true));
    }
}
