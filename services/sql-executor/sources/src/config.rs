//! Where clones live, and how private repositories are reached.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use plumbline_runtime::{Secret, settings};

settings! {
    /// A part of the sql-executor's settings.
    pub struct Settings {
        /// Where clones of [code repositories](../how-to/documents-and-code.md) are kept. The
        /// default is `plumbline/code` in the user's cache folder.
        code_dir: Option<PathBuf> = "PLUMBLINE_CODE_DIR",
        /// The folder that local repositories must be in. Without it, local paths are refused.
        code_root: Option<PathBuf> = "PLUMBLINE_CODE_ROOT",
        /// How old a clone may be before it is fetched again.
        refresh: Duration = "PLUMBLINE_CODE_REFRESH_SECONDS" or "300",
        /// A token for private repositories.
        token: Option<Secret> = "PLUMBLINE_CODE_TOKEN",
        /// The only host that is sent a token.
        token_host: String = "PLUMBLINE_CODE_TOKEN_HOST" or "github.com",
        /// The id of a GitHub App, to use instead of a token.
        app_id: Option<String> = "PLUMBLINE_GITHUB_APP_ID",
        /// The id of that app's installation.
        installation_id: Option<u64> = "PLUMBLINE_GITHUB_INSTALLATION_ID",
        /// The file that holds that app's private key.
        key_file: Option<PathBuf> = "PLUMBLINE_GITHUB_KEY_FILE",
        /// The address of GitHub's API, for that app.
        github_api: String = "PLUMBLINE_GITHUB_API" or "https://api.github.com",
    }
}

/// The settings, once checked.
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
        Self::new(settings::defaults()).expect("the defaults fit together")
    }
}

impl Config {
    pub fn new(settings: Settings) -> Result<Self> {
        let Settings { code_dir, code_root, refresh, token, token_host, github_api: api, .. } =
            settings;
        let github_app = match (settings.app_id, settings.installation_id, settings.key_file) {
            (None, None, None) => None,
            (Some(app_id), Some(installation_id), Some(key_file)) => {
                Some(GithubApp { app_id, installation_id, key_file, api })
            }
            _ => bail!(
                "a GitHub App needs all of PLUMBLINE_GITHUB_APP_ID, PLUMBLINE_GITHUB_INSTALLATION_ID, \
                 PLUMBLINE_GITHUB_KEY_FILE. Set each, or none."
            ),
        };
        let cache = || dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("plumbline/code");
        let (code_dir, page_cache) = (code_dir.unwrap_or_else(cache), Duration::from_secs(300));
        Ok(Self { code_dir, code_root, refresh, token, token_host, github_app, page_cache })
    }
}
