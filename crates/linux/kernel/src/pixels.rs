use std::{
    fs::File,
    io,
    os::{
        fd::{AsFd, BorrowedFd},
        unix::fs::FileExt,
    },
};

use deskhand_desktop::{Error, Frame, Rect, Result, Size};
use rustix::fs::{MemfdFlags, memfd_create};

/// One frame's worth of memory that the display server maps. We write to it as to a file, so a
/// full memory is an error rather than a crash.
pub struct SharedPixels {
    file: File,
    pub size: Size,
}

impl SharedPixels {
    /// All transparent.
    pub fn new(size: Size) -> Result<Self> {
        let file = memfd_create("deskhand", MemfdFlags::CLOEXEC).map_err(no_memory)?.into();
        let pixels = Self { file, size };
        pixels.file.set_len(pixels.bytes().into()).map_err(no_memory)?;
        Ok(pixels)
    }

    pub fn bytes(&self) -> u32 {
        4 * self.size.width * self.size.height
    }

    pub fn copy_from(&self, frame: &Frame<'_>, area: Rect) -> Result<()> {
        let offset = 4 * u64::from(self.size.width) * area.y as u64;
        self.file.write_all_at(bytemuck::cast_slice(frame.rows(area)), offset).map_err(no_memory)
    }

    pub fn read(&self, area: Rect) -> io::Result<Vec<u8>> {
        let stride = 4 * self.size.width as usize;
        let mut rows = vec![0; stride * area.height as usize];
        self.file.read_exact_at(&mut rows, (stride * area.y as usize) as u64).map(|()| rows)
    }
}

fn no_memory(cause: impl std::fmt::Display) -> Error {
    Error::Failed(format!("There is no memory to draw in: {cause}"))
}

impl AsFd for SharedPixels {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}
