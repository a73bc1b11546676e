//! Programs whose end and output we hear of. They outlive Deskhand all the same.

use std::path::PathBuf;

use async_channel::Receiver;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Job {
    /// The program and its arguments. No shell reads them.
    pub command: Vec<String>,
    /// Where it runs; the home folder for `None`.
    pub folder: Option<PathBuf>,
    /// On top of the session's.
    pub variables: Vec<(String, String)>,
    pub activation_token: Option<String>,
    pub capture: Capture,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Capture {
    #[default]
    Nothing,
    Errors,
    OutputAndErrors,
    /// Both as [`JobNews::Output`], from a terminal that is so many columns wide.
    Terminal(u16),
}

pub struct RunningJob {
    /// It ends with [`JobNews::Ended`]. Dropping it leaves the job running.
    pub news: Receiver<JobNews>,
    /// Asks the job and all that it has started to end, and then makes them.
    pub stop: Box<dyn Fn() + Send>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum JobNews {
    Output(Vec<u8>),
    Errors(Vec<u8>),
    Ended(Exit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Status(i32),
    Signal(i32),
}
