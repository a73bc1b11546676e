//! A scripted desktop for tests that need no display.
