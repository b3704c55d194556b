//! `plumbline setup` on its own, and this repository's pre-commit hook.

use std::os::unix::fs::PermissionsExt;

use super::nats::Nats;
use super::{output_of, passwords, run, setup, tool};
use crate::harness::{commit_all, program, repository, scratch};

#[tokio::test]
async fn a_new_domain_adds_one_password_and_keeps_the_rest() {
    let folder = scratch();
    let before = passwords(&folder, "sales").await;
    let mut after = passwords(&folder, "sales,cross-chain").await;
    let added = after.remove("NATS_PASSWORD_SPECIALIST_CROSS_CHAIN").unwrap();
    assert_eq!(before, after);
    assert!(!before.values().any(|it| *it == added));
    assert_eq!(folder.join(".env").metadata().unwrap().permissions().mode() & 0o077, 0);

    // A pipeline needs only the owner's new folder.
    std::fs::create_dir_all(folder.join("repo/domains/payroll")).unwrap();
    std::fs::write(folder.join("repo/context.yaml"), "format: 1").unwrap();
    std::fs::write(folder.join("repo/domains/payroll/domain.yaml"), "description: Pay.").unwrap();
    for (arguments, expected) in [
        (&["passwords", ".env"][..], "Added to .env: NATS_PASSWORD_SPECIALIST_PAYROLL\n"),
        (&["users"], "\"specialist-payroll\""),
        (&["values"], "\"payroll\": {}"),
    ] {
        let said = output_of(setup(&folder, &[arguments, &["--context", "repo"]].concat()).await);
        assert!(format!("{said}\n").contains(expected), "{said}");
    }

    for (domains, named) in [("a.>", "not a valid domain name"), ("a-b,a_b", "would share")] {
        let refused = setup(&folder, &["users", "--domains", domains]).await;
        assert!(!refused.ok && refused.err.contains(named), "{refused:?}");
    }
}

#[tokio::test]
async fn a_password_file_saved_by_an_editor_gets_no_second_password() {
    let folder = scratch();
    passwords(&folder, "sales").await;
    let clean = std::fs::read_to_string(folder.join(".env")).unwrap();
    let exported: String = clean.lines().map(|line| format!("export {line}\n")).collect();
    for saved in [format!("\u{feff}{clean}"), clean.replace('\n', "\r\n"), exported] {
        std::fs::write(folder.join(".env"), &saved).unwrap();
        passwords(&folder, "sales").await;
        assert_eq!(std::fs::read_to_string(folder.join(".env")).unwrap(), saved);
    }
}

#[tokio::test]
async fn a_first_context_with_a_mistake_fails_the_set_up_until_it_is_mended() {
    let (folder, context) = (scratch(), scratch());
    let secret = passwords(&folder, "sales").await;
    let users = output_of(setup(&folder, &["users"]).await);
    std::fs::write(folder.join("nats.conf"), format!("jetstream: enabled\n{users}")).unwrap();
    let nats = Nats::single(&folder.join("nats.conf"), &secret).await;
    let streams = async |url: &std::path::Path| {
        let mut command = program(&folder);
        command.args(["setup", "streams"]).env("PLUMBLINE_CONTEXT_GIT_URL", url);
        command.env("PLUMBLINE_NATS_URL", &nats.url);
        command.env("PLUMBLINE_NATS_PASSWORD", &secret["NATS_PASSWORD_ADMIN"]);
        run(command).await
    };
    assert!(output_of(streams("".as_ref()).await).contains("No context is published"));

    std::fs::write(context.join("context.yaml"), "format: 1\ntimezon: UTC\n").unwrap();
    commit_all(&context);
    let refused = streams(&context).await;
    assert!(!refused.ok && refused.err.contains("context.yaml:2"), "{refused:?}");

    let (context, commit) = super::live::context_in(&folder);
    assert!(
        output_of(streams(&context).await).contains(&format!("Published the context {commit}"))
    );
    assert!(output_of(streams(&folder.join("gone")).await).contains(&format!("{commit} stays")));
}

#[tokio::test]
async fn the_pre_commit_hook_judges_what_is_staged() {
    let folder = scratch();
    let write = |name: &str, text: &str| std::fs::write(folder.join(name), text).unwrap();
    write(
        "Cargo.toml",
        "[workspace]\n[package]\nname = \"a\"\nedition = \"2024\"\n[lib]\npath = \"a.rs\"\n",
    );
    write("a.rs", "fn a() {}\n");
    commit_all(&folder);
    let stage = async |name: &str, text: &str| {
        write(name, text);
        let mut git = tool("git", &folder);
        git.args(["add", name]);
        output_of(run(git).await);
    };
    let hook = async || {
        let mut hook = std::process::Command::new(repository(".githooks/pre-commit"));
        hook.current_dir(&folder);
        run(hook).await
    };
    stage("a.rs", "fn  b() {}\n").await;
    write("a.rs", "fn b() {}\n");
    let refused = hook().await;
    assert!(!refused.ok && refused.out.contains("fn  b()"), "{refused:?}");
    stage("a.rs", "fn b() {}\n").await;
    write("a.rs", "fn  c() {}\n");
    output_of(hook().await);
    stage("plumbline.env", "AGENT_API_TOKEN=x\n").await;
    assert!(hook().await.err.contains("passwords"));
}
