//! History as JSON files on the gateway's own disk: `USER/CONVERSATION/ANSWER`.

use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::Result;
use plumbline_proto::{HistoryAction, HistoryItem};

use super::store::{Address, item_in, stored};
use crate::accept::new_id;

pub fn act(
    root: &Path,
    action: HistoryAction,
    address: &Address,
    item: &HistoryItem,
) -> Result<Vec<HistoryItem>> {
    let [user, conversation, answer] = address;
    let folder = root.join(user).join(conversation);
    match action {
        HistoryAction::Write => {
            // Reading refuses a newer format.
            read([folder.join(answer)].into_iter())?;
            DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
            // A reader sees the old file or the new, never a part.
            let draft = root.join(format!("draft-{}", new_id()));
            fs::write(&draft, stored(item).to_string())?;
            fs::rename(draft, folder.join(answer))?;
        }
        HistoryAction::Erase => {
            read(within(&folder)?.into_iter())?;
            if_there(fs::remove_dir_all(folder))?;
        }
        HistoryAction::List => {
            return read(within(&root.join(user))?.iter().map(|it| it.join(answer)));
        }
        _ => return read(within(&folder)?.into_iter()),
    }
    Ok(Vec::new())
}

fn within(folder: &Path) -> Result<Vec<PathBuf>> {
    if_there(fs::read_dir(folder))?.into_iter().flatten().map(|entry| Ok(entry?.path())).collect()
}

fn read(files: impl Iterator<Item = PathBuf>) -> Result<Vec<HistoryItem>> {
    let found = files.filter_map(|file| if_there(fs::read(file)).transpose());
    found.map(|bytes| item_in(serde_json::from_slice(&bytes?)?)).collect()
}

fn if_there<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}
