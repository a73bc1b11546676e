//! Changes on sway's screen, through screencopy. They come once a frame, at 60 Hz.

use std::{
    os::{fd::AsFd, unix::net::UnixStream},
    path::Path,
};

use wayland_client::{
    Connection, Dispatch, QueueHandle, WEnum, delegate_noop,
    globals::registry_queue_init,
    protocol::{wl_buffer::WlBuffer, wl_output::WlOutput, wl_shm::WlShm, wl_shm_pool::WlShmPool},
};
use wayland_protocols_wlr::screencopy::v1::client::{
    zwlr_screencopy_frame_v1::{Event, ZwlrScreencopyFrameV1},
    zwlr_screencopy_manager_v1::ZwlrScreencopyManagerV1,
};

use super::Outcome;

const POOL_BYTES: u32 = 16 << 20;

struct Watcher {
    pool: WlShmPool,
    buffer: Option<WlBuffer>,
    area: u32,
    is_ready: bool,
}

pub fn watch(socket: &Path, changed: impl Fn(u32)) -> Outcome {
    let connection = Connection::from_socket(UnixStream::connect(socket)?)?;
    let (globals, mut queue) = registry_queue_init(&connection)?;
    let handle = queue.handle();
    let (shm, output): (WlShm, WlOutput) =
        (globals.bind(&handle, 1..=1, ())?, globals.bind(&handle, 1..=1, ())?);
    let manager: ZwlrScreencopyManagerV1 = globals.bind(&handle, 2..=2, ())?;
    let memory = tempfile::tempfile()?;
    memory.set_len(POOL_BYTES.into())?;
    let pool = shm.create_pool(memory.as_fd(), POOL_BYTES as i32, &handle, ());
    let mut watcher = Watcher { pool, buffer: None, area: 0, is_ready: false };
    loop {
        let frame = manager.capture_output(0, &output, &handle, ());
        while !std::mem::take(&mut watcher.is_ready) {
            queue.blocking_dispatch(&mut watcher)?;
        }
        changed(std::mem::take(&mut watcher.area));
        frame.destroy();
    }
}

impl Dispatch<ZwlrScreencopyFrameV1, ()> for Watcher {
    fn event(
        watcher: &mut Self,
        frame: &ZwlrScreencopyFrameV1,
        event: Event,
        (): &(),
        _: &Connection,
        queue: &QueueHandle<Self>,
    ) {
        match event {
            Event::Buffer { format: WEnum::Value(format), width, height, stride } => {
                let [width, height, stride] = [width, height, stride].map(|it| it as i32);
                let make =
                    || watcher.pool.create_buffer(0, width, height, stride, format, queue, ());
                frame.copy_with_damage(watcher.buffer.get_or_insert_with(make));
            }
            Event::Damage { width, height, .. } => watcher.area += width * height,
            Event::Ready { .. } | Event::Failed => watcher.is_ready = true,
            _ => {}
        }
    }
}

deskhand_harness::ignore_registry!(Watcher);
delegate_noop!(Watcher: ignore WlBuffer);
delegate_noop!(Watcher: ignore WlOutput);
delegate_noop!(Watcher: ignore WlShm);
delegate_noop!(Watcher: WlShmPool);
delegate_noop!(Watcher: ZwlrScreencopyManagerV1);
