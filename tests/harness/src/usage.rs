//! What a process costs, as the kernel counts it.

use std::{fs, path::PathBuf};

fn threads(pid: u32) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten().map(|it| it.path())
}

fn field(status: PathBuf, name: &str) -> u64 {
    let text = fs::read_to_string(status).unwrap_or_default();
    let value = text.lines().find_map(|line| line.strip_prefix(name)?.split_whitespace().next());
    value.and_then(|value| value.parse().ok()).unwrap_or(0)
}

/// The process and its children.
fn family(pid: u32) -> impl Iterator<Item = u32> {
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let children =
        processes.filter(move |it| field(it.path().join("status"), "PPid:") == u64::from(pid));
    children.filter_map(|child| child.file_name().to_str()?.parse().ok()).chain([pid])
}

/// How often the threads that it and its children have now have gone back to sleep.
pub fn wake_ups(pid: u32) -> u64 {
    let threads = family(pid).flat_map(threads);
    threads.map(|thread| field(thread.join("status"), "voluntary_ctxt_switches:")).sum()
}

/// Its resident memory and that of its children, in KiB.
pub fn resident_memory(pid: u32) -> u64 {
    family(pid).map(|pid| field(format!("/proc/{pid}/status").into(), "VmRSS:")).sum()
}
