//! Stacks for tests. Most tests share one of two, since a stack is a dozen processes.

pub mod cluster;
pub mod model;
pub mod shop;
mod stack;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use plumbline_proto::{Answer, Receipt, cells};
pub use stack::{Run, Stack, program};
use tokio::sync::OnceCell;

/// The demo, as `plumbline up` starts it in an empty folder, with no model.
pub async fn demo() -> &'static Stack {
    static DEMO: OnceCell<Stack> = OnceCell::const_new();
    DEMO.get_or_init(|| Stack::start(&[], &[])).await
}

/// A path of this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// A folder under `target/tmp`, which `make test` empties.
pub fn scratch() -> PathBuf {
    std::fs::create_dir_all(env!("CARGO_TARGET_TMPDIR")).unwrap();
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap().keep()
}

/// Commits all that is in a folder, which becomes a repository if it is none, and returns the commit.
pub fn commit_all(folder: &Path) -> String {
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.args([
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@localhost",
            "-c",
            "commit.gpgsign=false",
        ]);
        let output = git.args(arguments.split(' ')).current_dir(folder).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    };
    ["init", "add --all", "commit -m Change", "rev-parse HEAD"].map(git)[3].clone()
}

/// Waits until `probe` gives something.
pub async fn eventually<T, F: Future<Output = Option<T>>>(
    what: &str,
    mut probe: impl FnMut() -> F,
) -> T {
    let waiting = plumbline_runtime::retry::for_up_to(Duration::from_secs(90), || {
        let attempt = probe();
        async { attempt.await.ok_or(()) }
    });
    waiting.await.unwrap_or_else(|()| panic!("it never happened that {what}"))
}

/// A receipt's rows, with `|` between cells.
pub fn rows(receipt: &Receipt) -> Vec<String> {
    let line = |row| cells(row).map(|cell| cell.unwrap_or("NULL")).collect::<Vec<_>>().join("|");
    receipt.rows.iter().map(line).collect()
}

/// Checks an answer's verdict, and that each of its figures is where it is said to be.
#[track_caller]
pub fn expect(answer: &Answer, verdict: plumbline_proto::Verdict) {
    assert_eq!(answer.verdict(), verdict, "{}", answer.text);
    for figure in &answer.figures {
        assert!(
            answer.text[figure.offset as usize..].starts_with(&figure.text),
            "{figure:?} in {}",
            answer.text
        );
        let known = answer.receipts.iter().any(|receipt| receipt.id == figure.receipt_id);
        assert!(known || figure.receipt_id.is_empty(), "{figure:?}");
    }
}

/// The code of the gateway's refusal.
#[track_caller]
pub fn code<T: std::fmt::Debug>(outcome: anyhow::Result<T>) -> String {
    outcome.unwrap_err().downcast::<plumbline_proto::Error>().unwrap().code
}
