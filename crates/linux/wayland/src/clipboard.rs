//! The clipboard, and dragging out. Threads move the bytes, so a slow app holds up nothing.

use std::{
    fs::File,
    io::{self, Read, Write},
    os::{fd::AsFd, unix::net::UnixStream},
    sync::{Arc, Mutex, PoisonError},
    thread,
};

use deskhand_desktop::{
    CLIPBOARD_PATIENCE, Clipboard, Error, Offer, Pending, Result, SurfaceEvent, pending,
};
use wayland_client::{
    Proxy, event_created_child,
    protocol::{
        wl_data_device::{self, WlDataDevice},
        wl_data_device_manager::DndAction,
        wl_data_offer::{self, WlDataOffer},
        wl_data_source::{self, WlDataSource},
    },
};

use crate::{State, Wayland, on_event};

/// The names that text goes by, the best first.
const TEXT_TYPES: [&str; 4] = [Offer::TEXT, "UTF8_STRING", "text/plain", "TEXT"];

/// The MIME types of an offer.
type Types = Mutex<Vec<String>>;

#[derive(Default)]
pub struct Selection {
    pub device: Option<WlDataDevice>,
    /// What the clipboard holds, as we were told when we last had the keyboard.
    offer: Option<WlDataOffer>,
    /// Of a drag that is over us. Destroying it before it leaves would end the drag.
    passing_offer: Option<WlDataOffer>,
    pub is_dragging: bool,
}

struct Source {
    offer: Offer,
    is_drag: bool,
}

impl Clipboard for Wayland {
    fn set(&self, offer: Offer) -> Result<()> {
        let state = self.state.borrow();
        let source = state.source(offer, false);
        state
            .selection
            .device
            .iter()
            .for_each(|it| it.set_selection(Some(&source), state.last_serial));
        state.flush();
        Ok(())
    }

    fn text(&self, limit: usize) -> Pending<String> {
        let (state, (reply, answer)) = (self.state.borrow(), pending());
        let started = state.receive_text().and_then(|stream| {
            thread::Builder::new().name("paste".into()).spawn(move || {
                reply.try_send(stream.map_or(Ok(String::new()), |it| read_text(it, limit)))
            })
        });
        if let Err(error) = started {
            tracing::warn!("cannot paste: {error}");
        }
        answer
    }
}

fn read_text(stream: UnixStream, limit: usize) -> Result<String> {
    let mut bytes = Vec::new();
    stream
        .take(limit as u64 + 1)
        .read_to_end(&mut bytes)
        .map_err(|_| Error::clipboard_stalled())?;
    if bytes.len() > limit {
        return Err(Error::clipboard_over(limit));
    }
    Ok(String::from_utf8_lossy(&bytes).into())
}

impl State {
    pub fn start_drag(&mut self, offer: Offer) -> Result<()> {
        let (Some(palette), Some(device)) = (self.palette(), &self.selection.device) else {
            return Err(Error::WindowGone);
        };
        let source = self.source(offer, true);
        source.set_actions(DndAction::Copy);
        device.start_drag(Some(&source), &palette.backdrop, None, self.last_serial);
        palette.let_pointer_through(self, true);
        self.selection.is_dragging = true;
        Ok(())
    }

    fn source(&self, mut offer: Offer, is_drag: bool) -> WlDataSource {
        if let Some(text) = offer.get(Offer::TEXT).cloned() {
            offer.0.extend(TEXT_TYPES[1..].iter().map(|name| ((*name).into(), text.clone())));
        }
        let types: Vec<_> = offer.0.iter().map(|(mime_type, _)| mime_type.clone()).collect();
        let source =
            self.globals.data_devices.create_data_source(&self.queue, Source { offer, is_drag });
        types.into_iter().for_each(|mime_type| source.offer(mime_type));
        source
    }

    /// `None` if the clipboard holds no text.
    fn receive_text(&self) -> io::Result<Option<UnixStream>> {
        let found = self.selection.offer.as_ref().and_then(|offer| {
            let types = offer.data::<Types>()?.lock().ok()?;
            Some((offer, TEXT_TYPES.into_iter().find(|name| types.iter().any(|it| it == name))?))
        });
        let Some((offer, mime_type)) = found else { return Ok(None) };
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(CLIPBOARD_PATIENCE))?;
        offer.receive(mime_type.into(), theirs.as_fd());
        self.flush();
        Ok(Some(ours))
    }

    fn end_drag(&mut self, dropped: bool) {
        if std::mem::take(&mut self.selection.is_dragging) {
            self.palette().inspect(|palette| palette.let_pointer_through(self, false));
            self.tell_palette(SurfaceEvent::DragEnded { dropped });
        }
    }

    fn source_event(
        &mut self,
        object: &WlDataSource,
        event: wl_data_source::Event,
        source: &Source,
    ) {
        match event {
            wl_data_source::Event::Send { mime_type, fd } => {
                let bytes: Arc<[u8]> = source.offer.get(&mime_type).cloned().unwrap_or_default();
                let write = move || {
                    rustix::io::ioctl_fionbio(&fd, false)?;
                    File::from(fd).write_all(&bytes)
                };
                let _pasted_as_empty = thread::Builder::new().name("copy".into()).spawn(write);
            }
            wl_data_source::Event::DndDropPerformed => self.end_drag(true),
            wl_data_source::Event::Cancelled | wl_data_source::Event::DndFinished => {
                object.destroy();
                if source.is_drag {
                    self.end_drag(false);
                }
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &WlDataDevice, event: wl_data_device::Event, (): &()) {
        let unwanted = match event {
            wl_data_device::Event::Selection { id } => {
                std::mem::replace(&mut self.selection.offer, id)
            }
            wl_data_device::Event::Enter { id, .. } => {
                std::mem::replace(&mut self.selection.passing_offer, id)
            }
            wl_data_device::Event::Leave => self.selection.passing_offer.take(),
            _ => None,
        };
        unwanted.inspect(WlDataOffer::destroy);
    }

    fn offer_event(&mut self, _: &WlDataOffer, event: wl_data_offer::Event, types: &Types) {
        if let wl_data_offer::Event::Offer { mime_type } = event {
            types.lock().unwrap_or_else(PoisonError::into_inner).push(mime_type);
        }
    }
}

on_event!(WlDataSource, Source, source_event);
on_event!(WlDataOffer, Types, offer_event);
on_event!(
    WlDataDevice,
    (),
    device_event,
    event_created_child!(State, WlDataDevice, [
        wl_data_device::EVT_DATA_OFFER_OPCODE => (WlDataOffer, Types::default()),
    ]);
);
