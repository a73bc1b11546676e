//! What features share.
