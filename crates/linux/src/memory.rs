//! glibc keeps freed memory unless it is told otherwise.

/// Has all threads share one heap, since a worker's own would never shrink. Call it first.
pub fn use_one_heap() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it only sets a limit of the allocator, under the allocator's own lock.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

/// Gives freed pages back to the system.
pub fn give_back() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it touches only memory that is free, under the allocator's own lock.
    unsafe {
        libc::malloc_trim(0);
    }
}
