//! What a service takes from the system, and gives back.

use nix::sys::resource::{Resource, getrlimit, setrlimit};

/// Each waiting client and each model call holds a socket, and the usual soft limit is 1,024.
pub fn allow_many_sockets() {
    if let Ok((_, hard)) = getrlimit(Resource::RLIMIT_NOFILE) {
        setrlimit(Resource::RLIMIT_NOFILE, hard, hard).ok();
    }
}

/// glibc keeps what a burst of work has freed, until it is told to return it.
#[allow(unsafe_code)]
pub async fn return_memory_forever() {
    #[cfg(target_env = "gnu")]
    loop {
        tokio::time::sleep(std::time::Duration::from_secs(5)).await;
        // SAFETY: it takes no pointer, and any thread may call it at any time.
        unsafe { nix::libc::malloc_trim(0) };
    }
}
