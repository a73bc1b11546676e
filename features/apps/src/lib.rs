//! Installed applications as commands.
