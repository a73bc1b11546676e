//! Printing that does not panic when the reader has gone.

use std::{
    fmt::Display,
    io::{self, Write},
};

use deskhand_core::{Error, Result};

pub fn print(line: impl Display) -> Result<()> {
    print_bytes(format!("{line}\n").as_bytes())
}

pub fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(bytes).and_then(|()| out.flush()).map_err(unwritable)
}

pub fn unwritable(error: io::Error) -> Error {
    // As after `| head`, where the reader has all that it wants.
    if error.kind() == io::ErrorKind::BrokenPipe {
        std::process::exit(0);
    }
    Error::failed(format!("Cannot write the output: {error}"))
}

pub fn complain(error: &Error) {
    print_to_stderr(format_args!("deskhand: {error}"));
}

pub fn print_to_stderr(line: impl Display) {
    let _nobody_to_tell = writeln!(io::stderr(), "{line}");
}
