//! Runs Tesseract and Poppler's tools, one at a time. They get pictures through pipes, so that no copy
//! of one is left on disk.

use std::{ffi::OsStr, io, path::Path, process::Stdio, rc::Rc, time::Duration};

use deskhand_core::{
    Error, Host, Service,
    tasks::{Lock, on_worker},
};
use deskhand_services::Icons;
use futures_lite::{AsyncReadExt, AsyncWriteExt, future::zip};
use rustix::process::{Pid, setpriority_process};

use super::tiles::{Tile, Tiles, WIDEST};
use crate::entry::is_pdf;

const MAX_FILE_BYTES: u64 = 32 << 20;
const MOST_PAGES: usize = 64;
const MAX_TEXT_BYTES: usize = 32 * 1024;
/// A page as a bitmap is the most that any of them has to say.
const MAX_OUTPUT_BYTES: u64 = 8 << 20;
const PATIENCE: Duration = Duration::from_secs(60);

pub enum Failure {
    /// Something has to be installed.
    Setup(Error),
    File(Error),
}

impl From<Failure> for Error {
    fn from((Failure::Setup(error) | Failure::File(error)): Failure) -> Self {
        error
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::File(error)
    }
}

pub struct Recognizer {
    host: Host,
    alone: Lock,
}

impl Service for Recognizer {
    fn start(host: &Host) -> Rc<Self> {
        Rc::new(Self { host: host.clone(), alone: Lock::default() })
    }
}

impl Recognizer {
    /// Empty if it has no text.
    pub async fn read(&self, file: &Path, languages: &[String]) -> Result<String, Failure> {
        let path = file.to_owned();
        match on_worker(move || path.metadata()).await? {
            Ok(found) if found.is_file() && found.len() <= MAX_FILE_BYTES => {}
            Ok(_) => return Err(Error::failed("That is over 32 MB, or not a file").into()),
            Err(_) => {
                return Err(Error::failed(
                    "That file is missing. It may have been moved or deleted",
                )
                .into());
            }
        }
        let languages = if languages.is_empty() { "eng".into() } else { languages.join("+") };
        let text = if is_pdf(file) {
            self.pdf(file, &languages).await?
        } else {
            self.picture(file, &languages).await?
        };
        Ok(text[..text.floor_char_boundary(MAX_TEXT_BYTES)].trim().into())
    }

    async fn picture(&self, file: &Path, languages: &str) -> Result<String, Failure> {
        let damaged = || Error::failed("The picture is damaged or too large");
        let (rasteriser, file) = (self.host.service::<Icons>().rasteriser(), file.to_owned());
        let decoded = on_worker(move || rasteriser.grey(&file, WIDEST)).await?;
        let (size, rows) = decoded.ok().flatten().ok_or_else(damaged)?;
        let (mut tiles, mut text) = (Tiles::new(size, rows), String::new());
        for _ in 0..MOST_PAGES {
            let tile;
            (tile, tiles) = on_worker(move || (tiles.next(), tiles)).await?;
            let Some(tile) = tile.filter(|_| text.len() < MAX_TEXT_BYTES) else { break };
            text += &self.recognize(&tile.map_err(|_| damaged())?, languages).await?;
        }
        Ok(text)
    }

    async fn pdf(&self, file: &Path, languages: &str) -> Result<String, Failure> {
        let (file, last) = (file.as_os_str(), MOST_PAGES.to_string());
        let embedded =
            self.run("pdftotext", &["-l".as_ref(), last.as_ref(), file, "-".as_ref()], &[]).await?;
        let mut text = String::new();
        for (page, own) in (1..).zip(String::from_utf8_lossy(&embedded).split_terminator('\x0c')) {
            text += own;
            if own.trim().is_empty() && text.len() < MAX_TEXT_BYTES {
                let options = format!("-gray -scale-to 2048 -f {page} -l {page}");
                let arguments: Vec<_> = options.split(' ').map(OsStr::new).chain([file]).collect();
                let tile = Tile {
                    pgm: self.run("pdftoppm", &arguments, &[]).await?,
                    own_rows: 0..u32::MAX,
                };
                text += &self.recognize(&tile, languages).await?;
            }
        }
        Ok(text)
    }

    async fn recognize(&self, tile: &Tile, languages: &str) -> Result<String, Failure> {
        let arguments =
            ["stdin", "stdout", "-l", languages, "-c", "tessedit_create_tsv=1"].map(OsStr::new);
        Ok(tile.own_lines(&String::from_utf8_lossy(
            &self.run("tesseract", &arguments, &tile.pgm).await?,
        )))
    }

    async fn run(
        &self,
        program: &str,
        arguments: &[&OsStr],
        input: &[u8],
    ) -> Result<Vec<u8>, Failure> {
        let _alone = self.alone.take().await;
        let mut command = async_process::Command::new(program);
        command.args(arguments).env("OMP_THREAD_LIMIT", "1").kill_on_drop(true);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = on_worker(move || command.spawn()).await?.map_err(|error| {
            Failure::Setup(Error::failed(match error.kind() {
                io::ErrorKind::NotFound => {
                    format!("Reading text needs the program `{program}`. Install it")
                }
                _ => format!("Cannot start {program}: {error}"),
            }))
        })?;
        let _has_ended = setpriority_process(Pid::from_raw(child.id() as i32), 19);
        let (stdin, stdout, stderr) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let feed = async { stdin?.write_all(input).await.ok() };
        let ran = async {
            (zip(feed, zip(read_all(stdout), read_all(stderr))).await.1, child.status().await)
        };
        match self.host.tasks.within(PATIENCE, ran).await {
            Some(((output, _), Ok(status))) if status.success() => Ok(output),
            Some(((_, errors), _))
                if String::from_utf8_lossy(&errors).contains("loading language") =>
            {
                Err(Failure::Setup(Error::failed(
                    "Tesseract lacks a language of `ocr_languages`. Install it",
                )))
            }
            Some(_) => Err(Error::failed(format!("{program} could not read it")).into()),
            None => {
                Err(Error::failed(format!("{program} took over a minute, and was ended")).into())
            }
        }
    }
}

async fn read_all(source: Option<impl AsyncReadExt + Unpin>) -> Vec<u8> {
    let mut bytes = Vec::new();
    if let Some(source) = source {
        let _the_status_tells = source.take(MAX_OUTPUT_BYTES).read_to_end(&mut bytes).await;
    }
    bytes
}
