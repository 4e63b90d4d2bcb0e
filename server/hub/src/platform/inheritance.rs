//! What a Unix process hands down to its children, and the launcher undoes before it starts the hub.

use rustix::fs::Mode;
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::io;

const USUAL_UMASK: Mode = Mode::WGRP.union(Mode::WOTH);

/// The limits that would make the hub fail, each with as much as it can use.
const LIMITS: [(Resource, u64); 7] = [
    (Resource::As, u64::MAX),
    (Resource::Cpu, u64::MAX),
    (Resource::Data, u64::MAX),
    (Resource::Fsize, u64::MAX),
    (Resource::Nofile, 4096),
    (Resource::Nproc, 4096),
    (Resource::Stack, 8 << 20),
];

/// The hard limits, as far as they matter. No process can shed those, so its hub gives way to a freer client's.
pub(crate) fn hard_limits() -> Vec<u64> {
    LIMITS.iter().map(|(resource, enough)| getrlimit(*resource).maximum.unwrap_or(u64::MAX).min(*enough)).collect()
}

/// This process's umask. It can be read only by setting it, so this is called before the process has threads.
pub(crate) fn umask() -> Option<u32> {
    let umask = rustix::process::umask(USUAL_UMASK);
    rustix::process::umask(umask);
    // Its type is narrower on macOS.
    u32::try_from(u64::from(umask.as_raw_mode())).ok()
}

pub(super) fn shed() -> io::Result<()> {
    // It fails only for the leader of a process group, which a relay's launcher is not.
    let _ = rustix::process::setsid();
    rustix::process::umask(USUAL_UMASK);
    for (resource, enough) in LIMITS {
        let maximum = getrlimit(resource).maximum;
        // A stack without a limit changes the layout of memory, and macOS refuses as many files as its hard limit says.
        let current = match resource {
            Resource::Stack => Some(maximum.unwrap_or(enough).min(enough)),
            Resource::Nofile => {
                Some(maximum.unwrap_or(u64::MAX).min(if cfg!(target_os = "macos") { 10_240 } else { 65_536 }))
            }
            _ => maximum,
        };
        setrlimit(resource, Rlimit { current, maximum })?;
    }
    let mut descriptors = Vec::new();
    // A container without `/proc` has no such list.
    for entry in std::fs::read_dir("/dev/fd").into_iter().flatten().flatten() {
        if let Ok(descriptor) = entry.file_name().to_string_lossy().parse::<i32>()
            && descriptor > 2
        {
            descriptors.push(descriptor);
        }
    }
    reset_descriptors_and_signals(&descriptors);
    Ok(())
}

#[expect(
    unsafe_code,
    reason = "the standard library cannot name a descriptor that it has not opened, nor reset signals"
)]
fn reset_descriptors_and_signals(descriptors: &[i32]) {
    // SAFETY: No descriptor is closed in this process, no handler is installed, and the set is valid for each call.
    unsafe {
        for descriptor in descriptors {
            libc::fcntl(*descriptor, libc::F_SETFD, libc::FD_CLOEXEC);
        }
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&raw mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &raw const none, std::ptr::null_mut());
    }
}
