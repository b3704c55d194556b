//! Bundles web/ in a copy under `OUT_DIR`, so that nothing is written into the source tree.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

const WEB: &str = "../../../web";
const LOCK: &str = "package-lock.json";
const INPUTS: [&str; 5] = ["package.json", LOCK, "tsconfig.json", "build.js", "src"];

fn main() -> io::Result<()> {
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    let (web, out) = (Path::new(WEB), Path::new(&out));
    if out.join("src").exists() {
        fs::remove_dir_all(out.join("src"))?;
    }
    for input in INPUTS {
        println!("cargo::rerun-if-changed={WEB}/{input}");
        copy(&web.join(input), &out.join(input))?;
    }
    // npm empties node_modules first, so this copy is there only after a whole install.
    let installed = out.join("node_modules").join(LOCK);
    if fs::read(&installed).ok() != Some(fs::read(web.join(LOCK))?) {
        run(out, "npm", "ci --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund")?;
        fs::copy(web.join(LOCK), installed)?;
    }
    run(out, "node", "build.js")
}

fn copy(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_file() {
        return fs::write(to, fs::read(from)?);
    }
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        copy(&from.join(&name), &to.join(&name))?;
    }
    Ok(())
}

fn run(folder: &Path, program: &str, arguments: &str) -> io::Result<()> {
    let status = Command::new(program).args(arguments.split(' ')).current_dir(folder).status();
    if status.is_ok_and(|status| status.success()) {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "`{program} {arguments}` failed. Building the web page needs Node.js 20 or later, with npm."
    )))
}
