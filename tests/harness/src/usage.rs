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

/// How often the threads that it has now have gone back to sleep.
pub fn wake_ups(pid: u32) -> u64 {
    threads(pid).map(|thread| field(thread.join("status"), "voluntary_ctxt_switches:")).sum()
}

/// Its resident memory and that of its children, in KiB.
pub fn resident_memory(pid: u32) -> u64 {
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let statuses = processes.map(|process| process.path().join("status"));
    let children = statuses.filter(|status| field(status.clone(), "PPid:") == u64::from(pid));
    children.chain([format!("/proc/{pid}/status").into()]).map(|it| field(it, "VmRSS:")).sum()
}
