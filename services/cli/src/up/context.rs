//! The context that `up` serves, which is always a commit of a git repository.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use include_dir::{Dir, include_dir};
use plumbline_client::bundle::{bundle_at, files_in};
use plumbline_proto::Bundle;
use plumbline_runtime::git;

static DEMO: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../context-repo");

/// Returns `None` if the user has their own warehouse and gave no context.
pub fn repository(folder: &Path, given: Option<&Path>, with_demo: bool) -> Result<Option<PathBuf>> {
    Ok(Some(match given {
        Some(path) if path.join(".git").exists() => path.to_owned(),
        Some(path) => {
            let copy = folder.join("context");
            mirror(path, &copy)?;
            copy
        }
        None if with_demo => {
            let copy = folder.join("demo-context");
            unpack_once(&DEMO, &copy)?;
            copy
        }
        None => return Ok(None),
    }))
}

pub fn bundle(repository: &Path) -> Result<Bundle> {
    let bundle = bundle_at(repository, "HEAD")?;
    let context = plumbline_catalog::check_form(bundle.files.clone())
        .with_context(|| format!("the context in {} has mistakes", repository.display()))?;
    // Publishing refuses these, but a commit that is already published goes on being served.
    for problem in plumbline_catalog::refused_sql(&context) {
        eprintln!("warning: {}", crate::terminal::sanitize(&problem.to_string()));
    }
    if files_in(repository).ok().as_ref() != Some(&bundle.files) {
        eprintln!(
            "warning: {} has changes that are not committed. Only the last commit is served",
            repository.display()
        );
    }
    Ok(bundle)
}

/// Makes a repository of embedded files, unless there is one, which may have its owner's commits.
pub fn unpack_once(files: &Dir, repository: &Path) -> Result<()> {
    if repository.join(".git").exists() && git(repository, &["rev-parse", "HEAD"]).is_ok() {
        return Ok(());
    }
    fs::create_dir_all(repository)?;
    files.extract(repository)?;
    commit(repository, "Add the demo")
}

/// The folder's changes since the last start are merged, so that what was approved in the copy stays.
fn mirror(source: &Path, copy: &Path) -> Result<()> {
    let files = files_in(source)?;
    plumbline_catalog::check_form(files.clone())
        .with_context(|| format!("the context in {} has mistakes", source.display()))?;
    let last = copy.join(".git").exists().then(|| bundle_at(copy, "copied").ok()).flatten();
    if last.as_ref().is_some_and(|it| it.files == files) {
        return Ok(());
    }
    fs::create_dir_all(copy)?;
    git(copy, &["init", "--quiet", "--initial-branch=main"])?;
    if last.is_some() {
        git(copy, &["checkout", "--quiet", "--force", "-B", "source", "copied"])?;
    }
    git(copy, &["rm", "-r", "--force", "--quiet", "--ignore-unmatch", "."])?;
    for (name, text) in files {
        let path = copy.join(name);
        fs::create_dir_all(path.parent().unwrap_or(copy))?;
        fs::write(path, text)?;
    }
    commit(copy, "Copy the context")?;
    if last.is_none() {
        return git(copy, &["tag", "--force", "copied"]);
    }
    git(copy, &["checkout", "--quiet", "main"])?;
    if git(copy, &["merge", "--quiet", "-m", "Merge the folder's changes", "source"]).is_err() {
        git(copy, &["reset", "--quiet", "--hard"])?;
        bail!(
            "{0} and the approved changes in {1} differ in the same lines. Make those lines the same in both",
            source.display(),
            copy.display()
        );
    }
    git(copy, &["tag", "--force", "copied", "source"])
}

fn commit(repository: &Path, message: &str) -> Result<()> {
    git(repository, &["init", "--quiet", "--initial-branch=main"])?;
    git(repository, &["add", "--all"])?;
    if git(repository, &["diff", "--cached", "--quiet"]).is_err() {
        git(repository, &["commit", "--quiet", "-m", message])?;
    }
    Ok(())
}

/// The user's own git settings, such as signing and hooks, are not for these repositories.
fn git(repository: &Path, arguments: &[&str]) -> Result<()> {
    let mut command = git::isolated();
    command.args(["-c", "user.name=Plumbline", "-c", "user.email=plumbline@localhost"]);
    command.env("GIT_CONFIG_NOSYSTEM", "1").arg("-C").arg(repository).args(arguments);
    git::run_blocking(&mut command).map(drop)
}
