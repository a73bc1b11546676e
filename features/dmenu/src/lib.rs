//! A picker for scripts.
