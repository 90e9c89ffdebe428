//! The progress bar, which only a terminal gets.

use std::io::IsTerminal;
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use codegraph_projects::{Progress, describe};
use indicatif::{ProgressBar, ProgressStyle};

/// Work that is over sooner would only make the terminal flicker.
const PAUSE: Duration = Duration::from_millis(80);

static IS_TERMINAL: LazyLock<bool> = LazyLock::new(|| std::io::stderr().is_terminal());
static METER: Mutex<Option<Meter>> = Mutex::new(None);

struct Meter {
    bar: ProgressBar,
    drawn: Instant,
}

/// Shows how far indexing is, or clears the bar.
pub fn show(progress: Option<Progress>) {
    // A thread that finds the bar busy has better things to do than to wait.
    let Some(mut meter) = IS_TERMINAL.then(|| METER.try_lock().ok()).flatten() else { return };
    let Some(progress) = progress else {
        return meter.take().iter().for_each(|meter| meter.bar.finish_and_clear());
    };
    let meter = meter.get_or_insert_with(|| {
        let style = ProgressStyle::with_template("{bar:30.cyan/dim} {msg}").expect("the template is valid");
        Meter { bar: ProgressBar::no_length().with_style(style.progress_chars("━╸─")), drawn: Instant::now() }
    });
    if meter.drawn.elapsed() >= PAUSE {
        meter.drawn = Instant::now();
        meter.bar.update(|state| {
            state.set_len(progress.total.max(1) as u64);
            state.set_pos(progress.current.min(progress.total) as u64);
        });
        meter.bar.set_message(describe(progress));
    }
}
