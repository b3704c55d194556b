//! A child process that doesn't outlive its owner.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{ChildStdin, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use plumbline_runtime::retry;
use tokio::sync::watch;

const START_PATIENCE: Duration = Duration::from_secs(90);
const STOP_PATIENCE: Duration = Duration::from_secs(10);

/// How a process is asked to end.
#[derive(Clone, Copy)]
pub enum Stop {
    Terminate,
    Interrupt,
    CloseInput,
}

impl Stop {
    fn signal(self) -> Option<Signal> {
        match self {
            Self::Terminate => Some(Signal::SIGTERM),
            Self::Interrupt => Some(Signal::SIGINT),
            Self::CloseInput => None,
        }
    }
}

pub struct Process {
    pid: u32,
    stop: Stop,
    input: Option<ChildStdin>,
    ended: watch::Receiver<bool>,
    log: PathBuf,
}

impl Process {
    /// Starts `command`, appending its output to `log`. It gets a process group of its own, so
    /// that Ctrl-C reaches only the owner, which can then stop its children in order.
    pub fn spawn(mut command: Command, stop: Stop, log: &Path) -> Result<Self> {
        let output = File::options().create(true).append(true).open(log)?;
        command.stdin(Stdio::piped()).stdout(output.try_clone()?).stderr(output).process_group(0);
        end_with_parent(&mut command, stop);
        let program = command.get_program().to_string_lossy().into_owned();

        let (started, start) = mpsc::channel();
        let (end, ended) = watch::channel(false);
        // Linux ties the parent-death signal to the spawning thread, so that thread does the waiting.
        std::thread::spawn(move || match command.spawn() {
            Ok(mut child) => {
                started.send(Ok((child.id(), child.stdin.take()))).ok();
                child.wait().ok();
                end.send_replace(true);
            }
            Err(error) => drop(started.send(Err(error))),
        });
        let (pid, input) = start.recv()?.with_context(|| format!("can't start {program}"))?;
        Ok(Self { pid, stop, input, ended, log: log.to_owned() })
    }

    pub fn pid(&self) -> u32 {
        self.pid
    }

    pub fn has_ended(&self) -> bool {
        *self.ended.borrow()
    }

    pub async fn ended(&self) {
        self.ended.clone().wait_for(|ended| *ended).await.ok();
    }

    /// Waits until `probe` succeeds. If the process ends first, the error quotes its log.
    pub async fn ready<F>(&self, name: &str, probe: impl FnMut() -> F) -> Result<()>
    where
        F: Future<Output = Result<()>>,
    {
        let cause = tokio::select! {
            outcome = retry::for_up_to(START_PATIENCE, probe) => match outcome {
                Ok(()) => return Ok(()),
                Err(error) => format!("did not become ready ({error:#})"),
            },
            () = self.ended() => "stopped as it started".to_owned(),
        };
        let log = fs::read_to_string(&self.log).unwrap_or_default();
        let lines: Vec<&str> = log.lines().collect();
        let tail = lines[lines.len().saturating_sub(8)..].join("\n");
        Err(anyhow!("{name} {cause}. The end of {}:\n{tail}", self.log.display()))
    }

    /// Asks the process to end, kills it if it doesn't, and waits until it has gone.
    pub async fn stop(&mut self) {
        self.ask_to_stop();
        if tokio::time::timeout(STOP_PATIENCE, self.ended()).await.is_err() {
            self.signal(Signal::SIGKILL);
            self.ended().await;
        }
    }

    /// Asks the process to read its configuration again.
    pub fn reload(&self) {
        self.signal(Signal::SIGHUP);
    }

    fn ask_to_stop(&mut self) {
        self.input = None;
        if let Some(signal) = self.stop.signal() {
            self.signal(signal);
        }
    }

    fn signal(&self, signal: Signal) {
        if !self.has_ended() {
            kill(Pid::from_raw(self.pid.cast_signed()), signal).ok();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.ask_to_stop();
    }
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn end_with_parent(command: &mut Command, stop: Stop) {
    // SAFETY: the closure makes one system call and allocates nothing, as is required after a fork.
    unsafe { command.pre_exec(move || Ok(nix::sys::prctl::set_pdeathsig(stop.signal())?)) };
}

#[cfg(not(target_os = "linux"))]
fn end_with_parent(_: &mut Command, _: Stop) {}
