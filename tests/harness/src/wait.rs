//! Waiting for a condition. Only a failing test pays the whole timeout.

use std::{
    fmt::Debug,
    thread,
    time::{Duration, Instant},
};

/// Generous, because tests share a loaded machine with compilers.
const TIMEOUT: Duration = Duration::from_secs(30);
const LONGEST_PAUSE: Duration = Duration::from_millis(50);

pub(crate) fn poll<T>(mut probe: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    let mut pause = Duration::from_millis(2);
    loop {
        let last_try = start.elapsed() > TIMEOUT;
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
        None => panic!("gave up after {TIMEOUT:?} of waiting for {what}"),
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
    assert!(matched.is_some(), "after {TIMEOUT:?}\n expected: {expected:?}\n      got: {seen:?}");
}
