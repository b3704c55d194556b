//! `plumbline setup`: prepares a deployment that runs each service separately. `plumbline up` does these steps
//! by itself.

mod grants;
mod passwords;
mod streams;
mod users;

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use plumbline_context::Context;

use self::users::Domains;
use crate::terminal;

pub const MIGRATING: &str =
    "Migrating the stored data to format 2. If this is interrupted, the next run finishes it.";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Generate the passwords and tokens that are missing from a file of NAME=VALUE lines
    Passwords {
        /// The file, which is created if necessary. Its existing values are kept
        file: PathBuf,
        #[command(flatten)]
        domains: Domains,
    },
    /// Print the NATS users and their permissions, with passwords as references to variables
    Users {
        #[command(flatten)]
        domains: Domains,
        /// Print values for the official NATS chart, which take the passwords from this Secret
        #[arg(long, value_name = "SECRET")]
        helm_secret: Option<String>,
    },
    /// Print values for Plumbline's chart that give each domain a specialist
    Values {
        #[command(flatten)]
        domains: Domains,
    },
    /// Create, update or migrate the streams, and publish the first context
    ///
    /// It connects to PLUMBLINE_NATS_URL as `admin`, with PLUMBLINE_NATS_PASSWORD. The first context is
    /// the head of PLUMBLINE_CONTEXT_GIT_URL, if that is set. A published context is never replaced.
    Streams,
    /// Print the ClickHouse statements that revoke the reader's access to a context's hidden columns
    Grants {
        /// The context repo's folder
        #[arg(default_value = ".")]
        path: PathBuf,
        /// The users or roles that hold SELECT on the tables, comma-separated
        #[arg(long, value_name = "NAMES", value_delimiter = ',', default_value = "plumbline")]
        readers: Vec<String>,
    },
}

pub async fn run(command: Command) -> Result<()> {
    match command {
        Command::Passwords { file, domains } => passwords::add_missing(&file, &domains.users()?),
        Command::Users { domains, helm_secret } => {
            let users = domains.users()?;
            terminal::print(&match helm_secret {
                Some(secret) => users::as_helm_values(&users, &secret)?,
                None => users::as_configuration(&users)?,
            })
        }
        Command::Values { domains } => terminal::print(&domains.as_helm_values()?),
        Command::Streams => streams::run().await,
        Command::Grants { path, readers } => terminal::print(&grants::statements(&path, &readers)?),
    }
}

fn read_context(folder: &Path) -> Result<Context> {
    plumbline_catalog::check_form(plumbline_client::bundle::files_in(folder)?)
        .context("the context has mistakes")
}
