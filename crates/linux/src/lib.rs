//! Picks and joins the Linux back ends.
