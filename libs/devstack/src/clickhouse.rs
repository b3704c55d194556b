//! A real ClickHouse server, from libchdb loaded into a process of its own.

use std::env::consts::{ARCH, OS};
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::{Process, Stop, fetch, write_private};

const VERSION: &str = "26.7.3-stable.1";
const LINUX_X64_CHECKSUM: &str = "sha512-XP97mMqnc5tZpKQywR8N7cLTsHNiTmHr30pC5mzo3jWmukjKn2IBa60c2B/gWUNcuFjOMjWoorQICCqBVj5wpw==";

/// The variable through which a hosting process is told its command line.
const HOST_VARIABLE: &str = "PLUMBLINE_HOST_CLICKHOUSE";

/// A server's folder and address.
#[derive(Clone)]
pub struct Server {
    library: PathBuf,
    folder: PathBuf,
    port: u16,
    /// For other servers of a cluster.
    native_port: Option<u16>,
    admin_password: String,
}

impl Server {
    /// Fetches the library if need be and writes the configuration into `folder`. `users` is XML
    /// for the inside of a users file, merged with an `admin` user who has every right.
    pub async fn prepare(folder: &Path, users: &str) -> Result<Self> {
        crate::exit_if_in_quick_tests();
        let library =
            library().await.context("can't fetch libchdb; set PLUMBLINE_LIBCHDB to a copy")?;
        let folder = std::path::absolute(folder)?;
        fs::create_dir_all(folder.join("users.d"))?;
        let admin_password = crate::password()?;
        let admin = include_str!("clickhouse/users.xml").replace("{password}", &admin_password);
        write_private(&folder.join("users.xml"), &admin)?;
        write_private(
            &folder.join("users.d/more.xml"),
            &format!("<clickhouse>{users}</clickhouse>"),
        )?;
        fs::write(folder.join("config.xml"), include_str!("clickhouse/config.xml"))?;
        fs::write(folder.join("start.sql"), "SYSTEM START LISTEN HTTP;\n")?;
        let server =
            Self { library, folder, port: crate::free_port()?, native_port: None, admin_password };
        // For `curl -K`, so that the folder's owner can change the data.
        let login = format!("url = {}\nuser = admin:{}\n", server.url(), server.admin_password);
        write_private(&server.folder.join("admin.curlrc"), &login)?;
        Ok(server)
    }

    /// Before it is started: has the server listen for other servers, with more XML in its configuration.
    pub fn join_cluster(&mut self, native_port: u16, config: &str) -> Result<()> {
        self.native_port = Some(native_port);
        let whole = include_str!("clickhouse/config.xml").replace("</clickhouse>", config);
        fs::write(self.folder.join("config.xml"), whole + "</clickhouse>")?;
        let listen = "SYSTEM START LISTEN TCP;\nSYSTEM START LISTEN HTTP;\n";
        Ok(fs::write(self.folder.join("start.sql"), listen)?)
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}", self.port)
    }

    pub fn admin_password(&self) -> &str {
        &self.admin_password
    }

    /// Runs this program again as the server. The program must call [`host_if_asked`] first of all.
    pub async fn start(&self, log: &Path) -> Result<Process> {
        // Local mode forgets its system logs' tables but keeps their folders, and then can't make them again.
        fs::remove_dir_all(self.folder.join("data/data/system")).ok();
        let folder = self.folder.display();
        let mut arguments = vec![
            self.library.display().to_string(),
            format!("--config-file={folder}/config.xml"),
            format!("--path={folder}/data"),
            "--listen_host=127.0.0.1".to_owned(),
            format!("--http_port={}", self.port),
            "--queries-file".to_owned(),
            format!("{folder}/start.sql"),
            // Reading this blocks, so the server runs until its input is closed.
            "/dev/stdin".to_owned(),
        ];
        arguments.splice(1..1, self.native_port.map(|port| format!("--tcp_port={port}")));
        let mut command = Command::new(std::env::current_exe()?);
        command.arg("clickhouse").current_dir(&self.folder).env_clear();
        command.env(HOST_VARIABLE, serde_json::to_string(&arguments)?);
        let process = Process::spawn(command, Stop::CloseInput, log)?;
        process
            .ready("ClickHouse", || async { self.admin("SELECT 1", &[]).await.map(drop) })
            .await?;
        Ok(process)
    }

    /// Runs one statement as `admin`, with URL parameters such as settings, and returns its output.
    pub async fn admin(
        &self,
        sql: impl Into<reqwest::Body>,
        parameters: &[(&str, &str)],
    ) -> Result<String> {
        let mut url = reqwest::Url::parse(&self.url())?;
        url.query_pairs_mut().extend_pairs(parameters).append_pair("wait_end_of_query", "1");
        // Plain HTTP needs no trusted roots, and loading them is slow.
        let client = plumbline_runtime::http_client().no_proxy().tls_certs_only([]).build()?;
        let request = client.post(url).basic_auth("admin", Some(&self.admin_password));
        let response = request.body(sql).send().await?;
        let (status, text) = (response.status(), response.text().await?);
        ensure!(status.is_success(), "ClickHouse said: {}", text.trim());
        Ok(text)
    }

    /// Runs statements that each end with `;` and a new line.
    pub async fn admin_script(&self, script: &str, parameters: &[(&str, &str)]) -> Result<()> {
        let is_code = |line: &str| !line.trim().is_empty() && !line.trim().starts_with("--");
        for statement in script.split(";\n").filter(|part| part.lines().any(is_code)) {
            self.admin(statement.to_owned(), parameters).await?;
        }
        Ok(())
    }
}

async fn library() -> Result<PathBuf> {
    if let Some(path) = crate::Settings::from_env()?.libchdb {
        return Ok(std::path::absolute(path)?);
    }
    let (platform, checksum) = match (OS, ARCH) {
        ("linux", "x86_64") => ("linux-x64-gnu", Some(LINUX_X64_CHECKSUM)),
        ("linux", "aarch64") => ("linux-arm64-gnu", None),
        ("macos", "aarch64") => ("darwin-arm64", None),
        ("macos", "x86_64") => ("darwin-x64", None),
        _ => bail!("libchdb has no build for {OS} on {ARCH}"),
    };
    let package = format!("@chdb/lib-{platform}@{VERSION}");
    fetch::cached(&format!("libchdb-{VERSION}.so"), async |scratch| {
        fetch::npm_member(&package, checksum, "package/libchdb.so", scratch).await
    })
    .await
}

/// In a process that [`Server::start`] made, serves ClickHouse and exits. Elsewhere, does nothing.
pub fn host_if_asked() {
    let Ok(arguments) = std::env::var(HOST_VARIABLE) else { return };
    if let Err(error) = host(&arguments) {
        eprintln!("{error:#}");
        std::process::exit(1);
    }
    std::process::exit(0);
}

#[allow(unsafe_code)]
fn host(arguments: &str) -> Result<()> {
    type Run = unsafe extern "C" fn(c_int, *const *const c_char) -> *mut c_void;
    type ErrorOf = unsafe extern "C" fn(*mut c_void) -> *const c_char;

    let arguments: Vec<String> = serde_json::from_str(arguments)?;
    let (path, flags) = arguments.split_first().context("no library is named")?;
    let flags =
        flags.iter().map(|flag| CString::new(flag.as_str())).collect::<Result<Vec<_>, _>>()?;
    let argv: Vec<_> =
        [c"clickhouse".as_ptr()].into_iter().chain(flags.iter().map(|f| f.as_ptr())).collect();

    // SAFETY: the signatures are those of chdb.h, `flags` outlives the call, and the library is
    // never unloaded, since its threads may still be running.
    unsafe {
        let library = Box::leak(Box::new(libloading::Library::new(path.as_str())?));
        let result =
            library.get::<Run>(b"chdb_query_cmdline")?(argv.len().try_into()?, argv.as_ptr());
        let error = library.get::<ErrorOf>(b"chdb_result_error")?(result);
        ensure!(error.is_null(), "{}", CStr::from_ptr(error).to_string_lossy());
    }
    Ok(())
}
