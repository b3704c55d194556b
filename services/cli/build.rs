//! Records the commit that is being built, rebuilds when the embedded demo changes, and orders a release's code.

use std::env;
use std::process::Command;

fn git(arguments: &[&str]) -> Option<String> {
    let output =
        Command::new("git").args(arguments).output().ok().filter(|it| it.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// Links a release for Linux by `roles.ld`. A linker of the builder's own choice may not read such a script, so it gets none.
fn order_code() {
    let given = |name: &str| env::var(name).unwrap_or_default();
    let own_linker = ["fuse-ld", "ld-path", "linker"]
        .iter()
        .any(|word| given("CARGO_ENCODED_RUSTFLAGS").contains(word))
        || !given("RUSTC_LINKER").is_empty();
    if given("PROFILE") == "release" && given("CARGO_CFG_TARGET_OS") == "linux" && !own_linker {
        println!("cargo::rustc-link-arg-bins=-T{}/roles.ld", given("CARGO_MANIFEST_DIR"));
        println!("cargo::rerun-if-changed=roles.ld");
    }
}

fn main() {
    order_code();
    // An image is built from a copy with no repository, so its build names the commit.
    let commit = env::var("PLUMBLINE_BUILD_COMMIT").ok().or_else(|| git(&["rev-parse", "HEAD"]));
    println!("cargo::rustc-env=PLUMBLINE_BUILD_COMMIT={}", commit.as_deref().unwrap_or("unknown"));
    println!("cargo::rerun-if-env-changed=PLUMBLINE_BUILD_COMMIT");
    let head_log = git(&["rev-parse", "--git-path", "logs/HEAD"])
        .filter(|path| std::path::Path::new(path).exists());
    for path in ["../../deploy/demo", "../../context-repo"].into_iter().chain(head_log.as_deref()) {
        println!("cargo::rerun-if-changed={path}");
    }
}
