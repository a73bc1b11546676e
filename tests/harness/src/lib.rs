//! Private desktops for tests and benchmarks.
