mod code;
mod documents;
mod private;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use plumbline_context::Context;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{Config, Opened};

fn context(mut settings: Value, files: &[(&str, &str)]) -> Context {
    settings["format"] = json!(1);
    Context {
        settings: serde_json::from_value(settings).unwrap(),
        glossary: Default::default(),
        domains: Default::default(),
        files: files.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect(),
        warnings: Vec::new(),
    }
}

fn code_at(url: &str) -> Context {
    context(json!({"code": [{"name": "jobs", "url": url}]}), &[])
}

/// Each passage as `path:first-last`.
fn places(opened: &Opened) -> Vec<String> {
    opened.passages.iter().map(|p| format!("{}:{}-{}", p.path, p.first_line, p.last_line)).collect()
}

async fn serve(routes: axum::Router) -> String {
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    tokio::spawn(async { axum::serve(listener, routes).await });
    address
}

/// A folder with a real repository at `root/jobs`, and room for clones.
struct Yard(TempDir);

impl Yard {
    fn new() -> Self {
        let yard = Self(tempfile::tempdir().unwrap());
        fs::create_dir_all(yard.path("root/jobs")).unwrap();
        yard.git(&["init", "--initial-branch=main"]);
        yard
    }

    fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    fn config(&self) -> Config {
        let (code_dir, code_root) = (self.path("clones"), Some(self.path("root")));
        Config { code_dir, code_root, refresh: Duration::ZERO, ..Config::default() }
    }

    fn git(&self, arguments: &[&str]) -> String {
        let mut git = Command::new("git");
        git.env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .current_dir(self.path("root/jobs"));
        let output = git
            .args(["-c", "user.name=Test", "-c", "user.email="])
            .args(arguments)
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    fn commit(&self, files: &[(&str, &str)]) -> String {
        for (path, text) in files {
            let path = self.path("root/jobs").join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        self.git(&["add", "."]);
        self.git(&["commit", "-m", "Change"]);
        self.git(&["rev-parse", "HEAD"])
    }
}
