//! Decodes pictures in a `child` process, so that one which is huge, endless or malformed costs only
//! itself, and the decoders' memory goes back to the system. Every call blocks.

mod child;

use std::{
    io::{self, Read, Write},
    os::{
        fd::OwnedFd,
        unix::{ffi::OsStrExt, net::UnixStream},
    },
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    time::Duration,
};

use deskhand_core::icon::Bitmap;
use deskhand_desktop::Size;

pub use self::child::serve_as_rasteriser;

/// The binary calls [`serve_as_rasteriser`] when it gets this argument.
pub const RASTERISER_ARGUMENT: &str = "rasterise";

const PATIENCE_FOR_ICON: Duration = Duration::from_secs(5);
const PATIENCE: Duration = Duration::from_secs(20);

/// A request is four numbers (this, a width, a height, a length) and a path or a file's content of that
/// length. An answer is a width, a height and a length, and so many bytes: none if it is no picture.
#[derive(Clone, Copy)]
enum Task {
    /// In the middle of exactly that size.
    Icon,
    /// No larger than that size.
    Fit,
    /// A byte for each pixel, on white, and no wider than that.
    Grey,
    /// From content.
    Png,
}

pub struct Rasteriser {
    program: PathBuf,
    running: Option<Running>,
}

struct Running {
    child: Child,
    stream: UnixStream,
}

/// Each gives `None` if it is no picture. After an error the next call starts another child.
impl Rasteriser {
    pub(crate) fn new(program: PathBuf) -> Self {
        Self { program, running: None }
    }

    pub fn icon(&mut self, file: &Path, side: u32) -> io::Result<Option<Bitmap>> {
        let symbolic = file.file_stem().is_some_and(|it| it.as_bytes().ends_with(b"-symbolic"));
        Ok(self.bitmap(Task::Icon, file, Size::square(side))?.map(|it| Bitmap { symbolic, ..it }))
    }

    pub fn fit(&mut self, file: &Path, room: Size) -> io::Result<Option<Bitmap>> {
        self.bitmap(Task::Fit, file, room)
    }

    /// Its size, and its rows from the top to be read bit by bit.
    pub fn grey(
        mut self,
        file: &Path,
        width: u32,
    ) -> io::Result<Option<(Size, impl Read + Send + use<>)>> {
        let (size, length, running) =
            self.start(Task::Grey, file.as_os_str().as_bytes(), Size::square(width))?;
        Ok((length > 0).then_some((size, running.take(length.into()))))
    }

    pub fn to_png(&mut self, content: &[u8]) -> io::Result<Option<Vec<u8>>> {
        Ok(self.ask(Task::Png, content, Size::default())?.map(|(_, png)| png))
    }

    fn bitmap(&mut self, task: Task, file: &Path, room: Size) -> io::Result<Option<Bitmap>> {
        Ok(self.ask(task, file.as_os_str().as_bytes(), room)?.map(|(size, rgba)| {
            let pixels =
                rgba.as_chunks().0.iter().map(|&[r, g, b, a]| u32::from_be_bytes([a, r, g, b]));
            Bitmap { size, pixels: pixels.collect(), symbolic: false }
        }))
    }

    fn ask(
        &mut self,
        task: Task,
        subject: &[u8],
        room: Size,
    ) -> io::Result<Option<(Size, Vec<u8>)>> {
        let (size, length, mut running) = self.start(task, subject, room)?;
        let mut bytes = vec![0; length as usize];
        running.read_exact(&mut bytes)?;
        self.running = Some(running);
        Ok((length > 0).then_some((size, bytes)))
    }

    fn start(
        &mut self,
        task: Task,
        subject: &[u8],
        room: Size,
    ) -> io::Result<(Size, u32, Running)> {
        let mut running = self.running.take().map_or_else(|| self.spawn(), Ok)?;
        let patience = if matches!(task, Task::Icon) { PATIENCE_FOR_ICON } else { PATIENCE };
        running.stream.set_read_timeout(Some(patience))?;
        let mut head = [task as u32, room.width, room.height, subject.len() as u32];
        running.stream.write_all(bytemuck::bytes_of(&head))?;
        running.stream.write_all(subject)?;
        running.read_exact(bytemuck::cast_slice_mut(&mut head[..3]))?;
        Ok((Size { width: head[0], height: head[1] }, head[2], running))
    }

    fn spawn(&self) -> io::Result<Running> {
        let (stream, theirs) = UnixStream::pair()?;
        let child = Command::new(&self.program)
            .arg(RASTERISER_ARGUMENT)
            .stdin(OwnedFd::from(theirs.try_clone()?))
            .stdout(OwnedFd::from(theirs))
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Running { child, stream })
    }
}

impl Read for Running {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
