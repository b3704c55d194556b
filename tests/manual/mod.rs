//! Follows the README and the tutorials as a reader would. CONTRIBUTING.md says how to mark their blocks.

mod output;
mod page;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use self::page::Step;
use crate::harness::{Stack, program, repository, scratch};

/// The address that pages show, where the stack has a free port instead.
const SHOWN_URL: &str = "http://127.0.0.1:7480";

/// The README, then each tutorial, as a name and its steps.
fn pages() -> Vec<(String, Vec<Step>)> {
    let tutorials = std::fs::read_dir(repository("docs/tutorials")).unwrap();
    let mut paths: Vec<_> = tutorials.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.insert(0, repository("README.md"));
    let read = |path: PathBuf| {
        let name = path.file_name().unwrap().display().to_string();
        (name, page::steps(&std::fs::read_to_string(path).unwrap()))
    };
    paths.into_iter().map(read).collect()
}

/// Runs a script with the program under test on its `PATH`. Returns whether it succeeded, and all that it printed.
async fn bash(folder: &Path, script: &str, variables: &[(&str, &str)]) -> (bool, String) {
    let programs = Path::new(env!("CARGO_BIN_EXE_plumbline")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut bash = tokio::process::Command::new("bash");
    // The developer's own settings must not lead a command to a real server, or change what git does.
    bash.env_clear().envs(program(folder).get_envs().filter_map(|(name, it)| Some((name, it?))));
    bash.env("PATH", path).env("no_proxy", "127.0.0.1");
    bash.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
    for role in ["AUTHOR", "COMMITTER"] {
        bash.env(format!("GIT_{role}_NAME"), "Test");
        bash.env(format!("GIT_{role}_EMAIL"), "test@localhost");
    }
    bash.envs(variables.iter().copied()).current_dir(folder);
    let output = bash.arg("-c").arg(format!("exec 2>&1\n{script}")).output().await.unwrap();
    (output.status.success(), String::from_utf8_lossy(&output.stdout).into_owned())
}

/// A reader's two terminals: `plumbline up` runs in one, and every other command in the other.
struct Terminals {
    folder: PathBuf,
    /// The running stack, and the command that started it.
    stack: Option<(String, Stack)>,
    /// Each address or id that a page shows, and its value on this run.
    actual: BTreeMap<String, String>,
}

impl Terminals {
    /// Forgets the variables and the working folder of the previous page.
    fn open_new_shell(&self) {
        std::fs::write(self.folder.join("shell-state"), "").unwrap();
    }

    async fn run(&mut self, command: &str) -> (bool, String) {
        if let Some(variables) = command.strip_suffix("plumbline up") {
            return (true, self.up(command, variables).await);
        }
        let command = self.actual.iter().fold(command.to_owned(), |it, (a, b)| it.replace(a, b));
        let state = self.folder.join("shell-state");
        let url = self.actual.get(SHOWN_URL).expect("a page runs `plumbline up` first");
        let script = format!(
            "source \"$STATE\"\nexport PLUMBLINE_URL={url}\n{command}\nstatus=$?\n\
             {{ export -p; printf 'cd %q\\n' \"$PWD\"; }} >\"$STATE\"\nexit $status"
        );
        bash(&self.folder, &script, &[("STATE", state.to_str().unwrap())]).await
    }

    /// Pages that start the stack in the same way share it, since a start takes some seconds.
    async fn up(&mut self, command: &str, variables: &str) -> String {
        if let Some((_, stack)) = self.stack.take_if(|(started_by, _)| started_by != command) {
            stack.stop().await;
        }
        if self.stack.is_none() {
            let variables = variables.split_whitespace().map(|it| it.split_once('=').unwrap());
            let stack = Stack::start_in(self.folder.clone(), &[], &Vec::from_iter(variables)).await;
            let stack = stack.unwrap_or_else(|log| panic!("{log}"));
            self.actual.insert(SHOWN_URL.into(), stack.url.clone());
            self.stack = Some((command.into(), stack));
        }
        self.stack.as_ref().unwrap().1.log()
    }

    async fn save(&mut self, path: &str, text: &str) {
        let shell_folder = match self.stack {
            Some(_) => self.run("pwd").await.1.trim().into(),
            None => self.folder.clone(),
        };
        std::fs::write(shell_folder.join(path), text).unwrap();
    }
}

#[tokio::test]
async fn the_readme_and_the_tutorials_print_what_they_show() {
    let mut terminals = Terminals { folder: scratch(), stack: None, actual: BTreeMap::new() };
    let mut differences = Vec::new();
    for (name, steps) in pages() {
        assert!(steps.iter().any(|it| matches!(it, Step::Run { .. })), "{name} runs nothing");
        terminals.open_new_shell();
        for step in steps {
            match step {
                Step::Save { path, text } => terminals.save(&path, &text).await,
                Step::Run { command, shown } => {
                    let (succeeded, printed) = terminals.run(&command).await;
                    let printed = printed.replace(&terminals.actual[SHOWN_URL], SHOWN_URL);
                    let should_fail = shown.lines().any(|line| line.starts_with("error: "));
                    match output::compare(&shown, &printed) {
                        Some(ids) if succeeded != should_fail => terminals.actual.extend(ids),
                        _ => differences.push(format!(
                            "{name}: $ {command}\nThe page shows:\n{shown}\n\
                             It printed (success: {succeeded}):\n{printed}"
                        )),
                    }
                }
                Step::DryRun { .. } => {}
            }
        }
    }
    terminals.stack.unwrap().1.stop().await;
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[tokio::test]
async fn commands_that_install_or_use_helm_pass_a_dry_run() {
    let (folder, root) = (scratch(), repository(""));
    for name in ["helm", "deploy"] {
        std::os::unix::fs::symlink(root.join(name), folder.join(name)).unwrap();
    }
    let dry_run = async |script: &str| {
        let script = format!("{}\n{script}", include_str!("dry_run.sh"));
        bash(&folder, &script, &[("REPOSITORY", root.to_str().unwrap())]).await
    };
    for (name, steps) in pages() {
        for step in steps {
            match step {
                Step::Save { path, text } => {
                    std::fs::create_dir_all(folder.join(&path).parent().unwrap()).unwrap();
                    std::fs::write(folder.join(path), text).unwrap();
                }
                Step::DryRun { script } => {
                    let (succeeded, printed) = dry_run(&script).await;
                    assert!(succeeded, "{name}:\n{script}\n{printed}");
                }
                Step::Run { .. } => {}
            }
        }
    }
    std::fs::write(folder.join("wrong.yaml"), "replicas: many").unwrap();
    for wrong in [
        "plumbline up --folder x",
        "make no-such-target",
        "cargo install --path libs/bus",
        "helm upgrade plumbline helm/plumbline -f wrong.yaml",
        "ls",
    ] {
        assert!(!dry_run(wrong).await.0, "{wrong}");
    }
}
