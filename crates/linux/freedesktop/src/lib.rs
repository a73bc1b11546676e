//! Desktop entries, icon themes and session services.
