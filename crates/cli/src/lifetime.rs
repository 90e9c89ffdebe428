//! Ends a server when its client is gone, even if some other process still holds its standard input open.
//!
//! It exits without tidying up, since the index is sound at every moment.

#[cfg(unix)]
pub fn end_with_client() {
    use std::os::unix::process::parent_id;
    use std::sync::Arc;

    use signal_hook::consts::{SIGHUP, SIGTERM};

    // The default action is not enough: a signal may be ignored by inheritance, and a container's first process has none.
    for signal in [SIGTERM, SIGHUP] {
        signal_hook::flag::register_conditional_shutdown(signal, 0, Arc::new(true.into())).expect("it can be caught");
    }
    let parent = parent_id();
    std::thread::spawn(move || {
        #[cfg(target_os = "linux")]
        sleep_until_exit_of(parent);
        while parent_id() == parent {
            std::thread::sleep(std::time::Duration::from_millis(500));
        }
        std::process::exit(0);
    });
}

/// Windows has no such signals, and closes a pipe when its owner ends.
#[cfg(not(unix))]
pub fn end_with_client() {}

/// `PR_SET_PDEATHSIG` is no use here: it fires when the *thread* that started us ends.
#[cfg(target_os = "linux")]
fn sleep_until_exit_of(process: u32) -> Option<()> {
    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::process::{Pid, PidfdFlags, pidfd_open};

    let handle = pidfd_open(Pid::from_raw(process as i32)?, PidfdFlags::empty()).ok()?;
    rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(&handle, PollFlags::IN)], None)).ok().map(drop)
}
