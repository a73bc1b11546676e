//! The root search.
