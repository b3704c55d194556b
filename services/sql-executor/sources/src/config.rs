//! Where clones live, and how private repositories are reached.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use plumbline_runtime::{Secret, env};

/// The sources' settings.
#[derive(Clone, Debug)]
pub struct Config {
    /// Where clones live.
    pub code_dir: PathBuf,
    /// The folder in which local repositories must lie. With none, they are refused.
    pub code_root: Option<PathBuf>,
    /// How old a fetch may be before the next is due.
    pub refresh: Duration,
    pub token: Option<Secret>,
    /// The only host that is sent a token, with its port if that isn't the scheme's usual one.
    pub token_host: String,
    pub github_app: Option<GithubApp>,
    /// How long a fetched web page is kept.
    pub page_cache: Duration,
}

/// A GitHub App's installation, whose tokens last an hour.
#[derive(Clone, Debug)]
pub struct GithubApp {
    pub app_id: String,
    pub installation_id: u64,
    /// The App's RSA private key, as PEM.
    pub key_file: PathBuf,
    pub api: String,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            code_dir: dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("plumbline/code"),
            code_root: None,
            refresh: Duration::from_secs(300),
            token: None,
            token_host: "github.com".to_owned(),
            github_app: None,
            page_cache: Duration::from_secs(300),
        }
    }
}

impl Config {
    /// Reads the `PLUMBLINE_CODE_*` and `PLUMBLINE_GITHUB_*` variables.
    pub fn from_env() -> Result<Self> {
        let usual = Self::default();
        Ok(Self {
            code_dir: env::text("PLUMBLINE_CODE_DIR").map_or(usual.code_dir, PathBuf::from),
            code_root: env::text("PLUMBLINE_CODE_ROOT").map(PathBuf::from),
            refresh: env::seconds("PLUMBLINE_CODE_REFRESH_SECONDS", usual.refresh.as_secs_f64())?,
            token: Secret::from_env("PLUMBLINE_CODE_TOKEN")?,
            token_host: env::text("PLUMBLINE_CODE_TOKEN_HOST").unwrap_or(usual.token_host),
            github_app: GithubApp::from_env()?,
            page_cache: usual.page_cache,
        })
    }
}

impl GithubApp {
    fn from_env() -> Result<Option<Self>> {
        let names = [
            "PLUMBLINE_GITHUB_APP_ID",
            "PLUMBLINE_GITHUB_INSTALLATION_ID",
            "PLUMBLINE_GITHUB_KEY_FILE",
        ];
        match names.map(env::text) {
            [None, None, None] => Ok(None),
            [Some(app_id), Some(_), Some(key_file)] => Ok(Some(Self {
                app_id,
                installation_id: env::positive(names[1], 1)?,
                key_file: key_file.into(),
                api: env::text("PLUMBLINE_GITHUB_API")
                    .unwrap_or_else(|| "https://api.github.com".to_owned()),
            })),
            _ => bail!("a GitHub App needs all of {}. Set each, or none.", names.join(", ")),
        }
    }
}
