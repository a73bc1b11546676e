//! Waiting for a condition. Only a failing test pays the whole timeout.

use std::{
    fmt::Debug,
    thread,
    time::{Duration, Instant},
};

/// Generous, because tests share a loaded machine with compilers.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(30);
/// The virtual machine's processor is emulated.
const TIMEOUT_IN_MACHINE: Duration = Duration::from_secs(90);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

/// `HARNESS_TIMEOUT`, in seconds, makes a failure come sooner while it is being worked on.
fn timeout() -> Duration {
    let chosen = std::env::var("HARNESS_TIMEOUT").ok().and_then(|it| it.parse().ok());
    let usual = if crate::machine::is_inside() { TIMEOUT_IN_MACHINE } else { TIMEOUT };
    chosen.map_or(usual, Duration::from_secs)
}

pub(crate) fn poll<T>(probe: impl FnMut() -> Option<T>) -> Option<T> {
    poll_for(timeout(), probe)
}

pub(crate) fn poll_for<T>(timeout: Duration, mut probe: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    let mut pause = Duration::from_millis(2);
    loop {
        let last_try = start.elapsed() > timeout;
        let found = probe();
        if found.is_some() || last_try {
            return found;
        }
        thread::sleep(pause);
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}

/// Returns the first `Some` that `probe` gives. `what` completes "waiting for ...".
#[track_caller]
pub fn wait_for<T>(what: &str, probe: impl FnMut() -> Option<T>) -> T {
    match poll(probe) {
        Some(found) => found,
        None => panic!("gave up after {:?} of waiting for {what}", timeout()),
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    wait_for(what, || condition().then_some(()));
}

/// Waits until `probe` gives `expected`; a failure shows the last value seen.
#[track_caller]
pub fn wait_for_eq<T, U>(mut probe: impl FnMut() -> T, expected: U)
where
    T: PartialEq<U> + Debug,
    U: Debug,
{
    let mut seen = probe();
    let matched = poll(|| {
        if seen != expected {
            seen = probe();
        }
        (seen == expected).then_some(())
    });
    assert!(
        matched.is_some(),
        "after {:?}\n expected: {expected:?}\n      got: {seen:?}",
        timeout()
    );
}
