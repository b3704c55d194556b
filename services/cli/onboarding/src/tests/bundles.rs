use std::fs;
use std::path::Path;
use std::process::Command;

use plumbline_client::bundle::{bundle_at, bundle_named, bundle_of, files_in};
use tempfile::TempDir;

use crate::publish::current;

fn commit(root: &Path, files: &[(&str, &str)]) {
    for (name, text) in files {
        fs::create_dir_all(root.join(name).parent().unwrap()).unwrap();
        fs::write(root.join(name), text).unwrap();
    }
    for arguments in ["init -q", "add -A", "-c user.name=a -c user.email=a@localhost commit -qm a"]
    {
        let mut git = Command::new("git");
        git.current_dir(root).env("GIT_CONFIG_GLOBAL", "/dev/null").args(arguments.split(' '));
        assert!(git.status().unwrap().success());
    }
}

fn repository() -> TempDir {
    let root = TempDir::new().unwrap();
    commit(
        root.path(),
        &[
            ("README.md", "Other work"),
            ("data/context.yaml", "format: 1\n"),
            ("data/docs/café menu.md", "Crème\n"),
        ],
    );
    root
}

#[test]
fn a_bundle_holds_one_folder_at_one_commit() {
    let root = repository();
    let folder = root.path().join("data");
    let first = bundle_at(&folder, "HEAD").unwrap();
    assert_eq!(first.files.keys().collect::<Vec<_>>(), ["context.yaml", "docs/café menu.md"]);
    assert_eq!(first.files, files_in(&folder).unwrap());

    commit(root.path(), &[("data/docs/café menu.md", "Thé\n")]);
    assert_eq!(bundle_at(&folder, "HEAD~1").unwrap(), first);
    assert_eq!(bundle_at(&folder, "HEAD").unwrap().files["docs/café menu.md"], "Thé\n");
}

#[test]
fn a_commit_keeps_the_same_kinds_of_file_as_a_folder_and_refuses_a_linked_definition() {
    let root = repository();
    let folder = root.path().join("data");
    commit(root.path(), &[("data/skills/a/query.sql", "SELECT 1"), ("data/other.sql", "SELECT 2")]);
    assert_eq!(bundle_at(&folder, "HEAD").unwrap().files, files_in(&folder).unwrap());
    std::os::unix::fs::symlink("context.yaml", folder.join("glossary.yaml")).unwrap();
    commit(root.path(), &[]);
    assert!(bundle_at(&folder, "HEAD").unwrap_err().to_string().contains("symbolic link"));
}

#[test]
fn a_wrong_folder_or_revision_is_named() {
    let root = repository();
    let error = |folder: &str, revision| {
        bundle_named(&root.path().join(folder), revision).unwrap_err().to_string()
    };
    assert!(error("", "HEAD").contains("has no context.yaml at HEAD"));
    assert!(error("data", "v9").contains("git knows no commit \"v9\""));
    assert!(error("data", "--all").contains("git knows no commit"));
}

#[test]
fn a_full_id_that_git_lacks_is_left_to_the_gateway() {
    let bundle = bundle_named(repository().path(), &"AB".repeat(20)).unwrap();
    assert_eq!((bundle.commit, bundle.files.len()), ("ab".repeat(20), 0));
}

#[test]
fn changes_that_are_not_committed_stop_a_publish_but_line_ends_do_not() {
    let root = repository();
    let folder = root.path().join("data");
    fs::write(folder.join("context.yaml"), "format: 1\r\n").unwrap();
    assert_eq!(current(&folder).unwrap(), bundle_at(&folder, "HEAD").unwrap());
    fs::write(folder.join("glossary.yaml"), "terms: []\n").unwrap();
    assert!(current(&folder).unwrap_err().to_string().starts_with("glossary.yaml differs"));
}

#[test]
fn files_outside_git_are_named_by_their_contents() {
    let named =
        |path: &str, text: &str| bundle_of([(path.to_owned(), text.to_owned())].into()).commit;
    assert_eq!(named("a.md", "b"), named("a.md", "b"));
    assert_ne!(named("a.md", "b"), named("a.mdb", ""));
}
