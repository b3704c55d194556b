//! Searching, reading and refreshing real local repositories.

use std::fs;
use std::os::unix::fs::symlink;
use std::time::Duration;

use plumbline_proto::FenceOutcome;
use serde_json::json;

use super::{Yard, code_at, context, places};
use crate::code::remote::Remote;
use crate::{Config, Sources};

fn numbered(lines: usize) -> String {
    (1..=lines).map(|line| format!("line {line}\n")).collect()
}

fn started(files: &[(&str, &str)]) -> (Yard, Sources, String) {
    let yard = Yard::new();
    let (commit, sources) = (yard.commit(files), Sources::new(yard.config()).unwrap());
    (yard, sources, commit)
}

#[tokio::test]
async fn a_search_cites_path_lines_and_commit() {
    let files = [
        ("sql/a b é.sql", &*numbered(50)),
        ("dos.py", "\u{feff}x\r\nLINE 20\r\n"),
        ("blob", "line 20\n\0"),
    ];
    let (_yard, sources, commit) = started(&files);
    let opened =
        sources.search_code(&code_at("jobs"), r"^line (2[02]|50)$", None, None).await.unwrap();
    assert_eq!(places(&opened), ["dos.py:1-2", "sql/a b é.sql:17-25", "sql/a b é.sql:47-50"]);
    assert_eq!(opened.passages[0].text, "x\nLINE 20");
    assert!(
        !opened.truncated
            && opened.passages.iter().all(|p| p.commit == commit && p.source == "jobs")
    );
    assert_eq!(
        sources.search_code(&code_at("jobs"), "absent", None, None).await,
        Ok(Default::default())
    );
}

#[tokio::test]
async fn a_glob_narrows_a_search() {
    let (_yard, sources, _) =
        started(&[("a.sql", "x"), ("src/b.py", "x"), ("src/deep/c.sql", "x")]);
    for (glob, expected) in [
        ("*.sql", "a.sql src/deep/c.sql"),
        ("./src/", "src/b.py src/deep/c.sql"),
        ("src/*.py", "src/b.py"),
        ("src/**/*.{py,rs}", "src/b.py"),
        ("src/**", "src/b.py src/deep/c.sql"),
        ("**/c.sql", "src/deep/c.sql"),
        (".", "a.sql src/b.py src/deep/c.sql"),
    ] {
        let opened =
            sources.search_code(&code_at("jobs"), "x", Some(""), Some(glob)).await.unwrap();
        assert_eq!(places(&opened).join(" ").replace(":1-1", ""), expected, "{glob}");
    }
}

#[tokio::test]
async fn a_broad_search_is_bounded_and_shared_among_files() {
    let long = format!("{} line = 5 {}", "123456789 ".repeat(200), "123456789 ".repeat(200));
    let (_yard, sources, _) = started(&[("a", &numbered(5000)), ("z", &long)]);
    let opened = sources.search_code(&code_at("jobs"), "line", None, None).await.unwrap();
    assert!(opened.truncated);
    assert_eq!(places(&opened)[..2], ["a:1-20", "a:21-40"]);
    let clipped = &opened.passages[19].text;
    assert!(clipped.contains("line = 5") && clipped.len() < 500);
    let words = clipped.split([' ', '…']).filter(|word| word.len() > 1 && *word != "line");
    assert!(
        words.clone().count() > 0 && words.into_iter().all(|word| word == "123456789"),
        "{clipped}"
    );
}

#[tokio::test]
async fn a_read_returns_the_range_and_says_when_it_is_cut() {
    let (_yard, sources, _) = started(&[("a", &numbered(5000)), ("wide", &"word ".repeat(9000))]);
    for (path, first, last, place, truncated) in [
        ("./a", 2, 3, "a:2-3", false),
        ("a", 0, 0, "a:1-200", true),
        ("a", 4990, 0, "a:4990-5000", false),
        ("a", 4999, u32::MAX, "a:4999-5000", false),
        ("a", 1000, 5000, "a:1000-2599", true),
        ("wide", 1, 1, "wide:1-1", true),
    ] {
        let opened = sources.read_code(&code_at("jobs"), "jobs", path, first, last).await.unwrap();
        assert_eq!((&*places(&opened)[0], opened.truncated), (place, truncated));
    }
    let opened = sources.read_code(&code_at("jobs"), "", "a", 2, 3).await.unwrap();
    assert_eq!(opened.passages[0].text, "line 2\nline 3");
}

#[tokio::test]
async fn mistakes_are_answered_with_what_is_there() {
    let files = [
        ("src/a.sql", "x"),
        ("src/deep/b.sql", "x"),
        ("blob", "\0"),
        ("big", &"x".repeat(2 << 20)),
    ];
    let ((_yard, sources, _), context) = (started(&files), code_at("jobs"));
    for (repository, path, first, last, expected) in [
        ("other", "a", 1, 0, "NOT_FOUND: No repository is named \"other\". Give one of: jobs"),
        ("jobs", "/", 1, 0, "The root holds: big; blob; src/"),
        (
            "jobs",
            "src",
            1,
            0,
            "NOT_A_FILE: That is a folder: give a file. src/ holds: a.sql; deep/",
        ),
        (
            "jobs",
            "src/no/b.sql",
            1,
            0,
            "Files of that name: src/deep/b.sql. src/ holds: a.sql; deep/",
        ),
        ("jobs", "src/a.sql", 2, 0, "only 1 lines"),
        ("jobs", "src/a.sql", 5, 1, "Swap them"),
        ("jobs", "blob", 1, 0, "isn't text"),
        ("jobs", "big", 1, 0, "over 1 MiB"),
        ("jobs", "src/../../a", 1, 0, "PATH_NOT_ALLOWED"),
    ] {
        let error = sources.read_code(&context, repository, path, first, last).await.unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    for (pattern, glob, expected) in [
        ("sum(", None, "before a literal"),
        (" ", None, "is empty"),
        (&"x".repeat(1001), None, "over 1000 bytes"),
        ("(x{999}){999}", None, "size limit"),
        ("x", Some("[a"), "isn't a glob"),
        ("x", Some("*.rs"), "start from: big; blob; src/"),
    ] {
        let error = sources.search_code(&context, pattern, None, glob).await.unwrap_err();
        assert!(error.message.contains(expected), "{error}");
    }
}

#[tokio::test]
async fn a_refresh_follows_the_branch_when_due_even_after_a_rewrite() {
    let (yard, eager, first) = started(&[("a", "one")]);
    let lazy =
        Sources::new(Config { refresh: Duration::from_secs(3600), ..yard.config() }).unwrap();
    let context =
        context(json!({"code": [{"name": "jobs", "url": "jobs", "branch": "main"}]}), &[]);
    tokio::join!(eager.refresh(&context), lazy.refresh(&context));
    yard.git(&["update-ref", "-d", "HEAD"]);
    let second = yard.commit(&[("a", "two")]);
    yard.git(&["switch", "-c", "other"]);
    yard.commit(&[("a", "three")]);
    for (sources, text, commit) in [(eager, "two", second), (lazy, "one", first)] {
        sources.refresh(&context).await;
        let passage =
            sources.read_code(&context, "jobs", "a", 1, 0).await.unwrap().passages.remove(0);
        assert_eq!((&*passage.text, passage.commit), (text, commit));
    }
}

#[tokio::test]
async fn text_and_commit_agree_during_refreshes() {
    let ((yard, sources, _), context) = (started(&[("a", "version 0")]), code_at("jobs"));
    for version in 1..6 {
        yard.commit(&[("a", &format!("version {version}"))]);
        let reads = async {
            let mut seen = Vec::<plumbline_proto::Passage>::new();
            while seen.last().is_none_or(|last| last.text != format!("version {version}")) {
                assert!(seen.len() < 5000, "the refresh never showed");
                seen.extend(
                    sources.search_code(&context, "version", None, None).await.unwrap().passages,
                );
            }
            seen.dedup();
            seen
        };
        for passage in tokio::join!(reads, sources.refresh(&context)).0 {
            assert_eq!(yard.git(&["show", &format!("{}:a", passage.commit)]), passage.text);
        }
    }
}

#[tokio::test]
async fn a_failed_fetch_keeps_the_last_good_commit_across_a_restart() {
    let ((yard, sources, commit), context) = (started(&[("a", "one")]), code_at("jobs"));
    assert_eq!(sources.status(&context).await[0].detail, format!("commit {commit}"));
    fs::remove_dir_all(yard.path("root/jobs/.git")).unwrap();
    sources.refresh(&context).await;
    for sources in [sources, Sources::new(yard.config()).unwrap()] {
        assert_eq!(
            sources.read_code(&context, "jobs", "a", 1, 0).await.unwrap().passages[0].commit,
            commit
        );
        let status = sources.status(&context).await.remove(0);
        assert!(!status.reachable && status.detail.contains(&commit), "{status:?}");
    }
}

#[tokio::test]
async fn a_lock_left_by_a_killed_git_does_not_stop_fetches() {
    let ((yard, sources, _), context) = (started(&[("a", "one")]), code_at("jobs"));
    sources.refresh(&context).await;
    let clone = fs::read_dir(yard.path("clones")).unwrap().next().unwrap().unwrap().path();
    fs::write(clone.join("shallow.lock"), "").unwrap();
    let commit = yard.commit(&[("a", "two")]);
    assert_eq!(sources.status(&context).await[0].detail, format!("commit {commit}"));
}

#[tokio::test]
async fn a_repository_that_is_down_never_reads_as_no_match() {
    let (_yard, sources, _) = started(&[("a", "one")]);
    let context = context(
        json!({"code": [{"name": "gone", "url": "gone"}, {"name": "jobs", "url": "jobs"}]}),
        &[],
    );
    let opened = sources.search_code(&context, "one", None, None).await.unwrap();
    assert_eq!((opened.passages.len(), opened.truncated), (1, true));
    assert_eq!(
        sources.search_code(&context, "two", None, None).await.unwrap_err().code,
        "SOURCE_UNAVAILABLE"
    );
}

#[test]
fn a_url_or_branch_can_be_nothing_but_a_url_or_branch() {
    let yard = Yard::new();
    fs::create_dir(yard.path("outside")).unwrap();
    symlink(yard.path("outside"), yard.path("root/link")).unwrap();
    let check = |url: &str, branch: &str, config: &Config| {
        Remote::new(
            &serde_json::from_value(json!({"name": "x", "url": url, "branch": branch})).unwrap(),
            config,
        )
    };
    let (config, outside) = (yard.config(), yard.path("outside").display().to_string());
    let others = [
        "",
        "--version",
        "ext::true",
        "git@localhost:a",
        "ssh://localhost/a",
        "../outside",
        "link",
    ];
    for url in others.into_iter().chain([
        &*outside,
        &format!("file://{outside}"),
        "https://u:hidden@localhost/a",
    ]) {
        assert!(!check(url, "main", &config).unwrap_err().to_string().contains("hidden"), "{url}");
    }
    for branch in ["", "--version", "a:b", "*", "a b", "../a", "a@{1}"] {
        assert!(check("jobs", branch, &config).is_err(), "{branch}");
    }
    assert!(check("jobs", "main", &Config::default()).is_err());
    assert_eq!(
        check("./jobs/", "release/1.2", &config).unwrap().reference,
        "refs/heads/release/1.2"
    );

    let config = Config { token_host: "git.invalid".into(), ..config };
    for (url, gets_token) in [
        ("https://GIT.invalid:443/a", true),
        ("http://git.invalid/a", false),
        ("https://git.invalid:8443/a", false),
        ("https://git.invalid.other.invalid/a", false),
        ("https://other.invalid/git.invalid", false),
    ] {
        assert_eq!(check(url, "main", &config).unwrap().gets_token, gets_token, "{url}");
    }
}

#[tokio::test]
async fn every_fence_holds_and_leaves_nothing_behind() {
    let yard = Yard::new();
    let results = Sources::new(yard.config()).unwrap().fences().await;
    assert_eq!(results.len(), 5);
    assert!(
        results.iter().all(
            |r| r.outcome() == FenceOutcome::Denied && r.detail.starts_with("PATH_NOT_ALLOWED")
        ),
        "{results:?}"
    );
    assert_eq!(fs::read_dir(yard.path("clones")).unwrap().count(), 0);
}

#[tokio::test]
async fn a_fence_that_could_not_be_tried_is_not_denied() {
    let yard = Yard::new();
    fs::write(yard.path("clones"), "a file, not a folder").unwrap();
    let results = Sources::new(yard.config()).unwrap().fences().await;
    assert_eq!(
        results
            .iter()
            .filter(
                |r| r.outcome() == FenceOutcome::Unproven && r.detail.starts_with("not attempted")
            )
            .count(),
        5
    );
}
