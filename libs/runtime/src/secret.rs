//! A password or key that never reaches a log.

use std::path::PathBuf;
use std::{fmt, fs};

use anyhow::{Context, Result};

/// A secret from the variable `NAME`, or from the file that `NAME_FILE` names.
#[derive(Clone)]
pub enum Secret {
    Value(String),
    /// Read at each use, so that a rotated file takes effect with no restart.
    File(PathBuf),
}

impl Secret {
    /// The value of an optional secret that is read once, at the start.
    pub fn read(secret: &Option<Self>) -> Result<Option<String>> {
        secret.as_ref().map(Self::reveal).transpose()
    }

    pub fn reveal(&self) -> Result<String> {
        match self {
            Self::Value(value) => Ok(value.clone()),
            Self::File(path) => fs::read_to_string(path)
                .map(|text| text.trim_end_matches(['\r', '\n']).to_owned())
                .with_context(|| format!("can't read {}", path.display())),
        }
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret")
    }
}
