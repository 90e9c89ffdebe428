//! News of changed files, complete up to the moment that it is asked for.
//!
//! Both watchers have the same methods: `new`, `add` a folder, `drain` the news, `wait` for some, and `wake` a waiter.

#[cfg(target_os = "linux")]
mod inotify;
#[cfg(any(test, not(target_os = "linux")))]
mod marker;

#[cfg(target_os = "linux")]
pub use inotify::Watcher;
#[cfg(not(target_os = "linux"))]
pub use marker::Watcher;

#[derive(Debug, PartialEq)]
pub enum News {
    /// Every entry that has changed, appeared or gone since the last news.
    Paths(Vec<String>),
    /// Something was missed. Folders must be added again, and then all stamps compared.
    Lost,
    /// The watcher cannot keep up for good, so stamps must be compared each time.
    Failed,
}
