//! A context repo's files as a bundle: those of a commit, or those in a folder now.

use std::fs::{self, File};
use std::io::{BufRead, Read, Seek, Write};
use std::path::{Component, Path};
use std::process::Stdio;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use plumbline_context::{Context, Domain, Files, is_kept, read_folder};
use plumbline_proto::Bundle;
use plumbline_runtime::git;
use ring::digest;

const SETTINGS: &str = "context.yaml";

/// The context files under `path`, which may be any folder of a git repository, at a revision.
pub fn bundle_at(path: &Path, revision: &str) -> Result<Bundle> {
    let commit = resolve(path, revision)?;
    let listing = git(path, &["ls-tree", "-r", "-z", &commit], Stdio::null())?;
    let listing = String::from_utf8_lossy(&listing);
    let blobs: Vec<_> = listing.split('\0').filter_map(blob).collect::<Result<_>>()?;
    ensure!(
        blobs.iter().any(|(_, name)| *name == SETTINGS),
        "{} has no {SETTINGS} at {revision}. Commit it, or name the context repo's folder.",
        path.display()
    );
    // Through a folder, so that a commit is read by the same rules as a checkout of it.
    let folder = tempfile::tempdir()?;
    extract(path, &blobs, folder.path())?;
    Ok(Bundle { commit, files: read_folder(folder.path())? })
}

/// Files that are in no commit, named by their digest.
pub fn bundle_of(files: Files) -> Bundle {
    let mut digest = digest::Context::new(&digest::SHA256);
    for part in files.iter().flat_map(|(path, text)| [path, text]) {
        digest.update(&(part.len() as u64).to_be_bytes());
        digest.update(part.as_bytes());
    }
    Bundle { commit: hex::encode(digest.finish()), files }
}

/// The bundle of a revision. A full id that git doesn't know here gives one with no files, which
/// to the gateway means the bundle that it has stored.
pub fn bundle_named(path: &Path, revision: &str) -> Result<Bundle> {
    let is_full_id =
        [40, 64].contains(&revision.len()) && revision.bytes().all(|byte| byte.is_ascii_hexdigit());
    match bundle_at(path, revision) {
        Err(_) if is_full_id => Ok(Bundle { commit: revision.to_lowercase(), files: Files::new() }),
        bundle => bundle,
    }
}

/// The context files in a folder, committed or not.
pub fn files_in(path: &Path) -> Result<Files> {
    ensure!(
        path.join(SETTINGS).is_file(),
        "{} has no {SETTINGS}. Name a context repo's folder, or draft one with `plumbline context init`.",
        path.display()
    );
    Ok(read_folder(path)?)
}

/// The domain of that name, or all of them.
pub fn chosen_domains<'a>(context: &'a Context, name: Option<&str>) -> Result<Vec<&'a Domain>> {
    let Some(name) = name else { return Ok(context.domains.values().collect()) };
    let Some(domain) = context.domains.get(name) else {
        let names: Vec<_> = context.domains.keys().map(String::as_str).collect();
        bail!("there is no domain {name:?}. Give one of: {}", names.join(", "));
    };
    Ok(vec![domain])
}

fn resolve(path: &Path, revision: &str) -> Result<String> {
    let wanted = format!("{revision}^{{commit}}");
    let id = git(path, &["rev-parse", "--verify", "--end-of-options", &wanted], Stdio::null())
        .with_context(|| format!("git knows no commit {revision:?} in {}", path.display()))?;
    Ok(String::from_utf8(id)?.trim().to_owned())
}

/// The id and path of an entry of `git ls-tree`, if it is a plain file that a context may hold.
fn blob(entry: &str) -> Option<Result<(&str, &str)>> {
    let (facts, name) = entry.split_once('\t')?;
    if !facts.starts_with("100") {
        // Leaving out a linked definition would quietly change what words mean.
        let is_definition = name.split('/').next() == Some("domains") || name.ends_with(".yaml");
        return is_definition.then(|| {
            Err(anyhow!("{name} is a symbolic link or a submodule. Commit a copy in its place."))
        });
    }
    let stays_inside =
        Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
    (stays_inside && is_kept(name)).then_some(Ok((facts.rsplit(' ').next()?, name)))
}

fn extract(repository: &Path, blobs: &[(&str, &str)], folder: &Path) -> Result<()> {
    let mut ids = tempfile::tempfile()?;
    blobs.iter().try_for_each(|(id, _)| writeln!(ids, "{id}"))?;
    ids.rewind()?;
    let contents = git(repository, &["cat-file", "--batch"], ids.into())?;
    let mut rest = contents.as_slice();
    for (_, name) in blobs {
        let mut header = String::new();
        rest.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse().ok());
        let size = size.with_context(|| format!("the repository has lost {name}"))?;
        let target = folder.join(name);
        fs::create_dir_all(target.parent().unwrap_or(folder))?;
        std::io::copy(&mut rest.by_ref().take(size), &mut File::create(target)?)?;
        rest.skip_until(b'\n')?;
    }
    Ok(())
}

fn git(folder: &Path, arguments: &[&str], input: Stdio) -> Result<Vec<u8>> {
    git::run_blocking(git::as_user().arg("-C").arg(folder).args(arguments).stdin(input))
}
