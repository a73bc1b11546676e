//! Matching and ranking.
