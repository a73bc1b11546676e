//! What any window may do: drag, and use the clipboard while it has the keyboard.

use deskhand_desktop::{Board, Error, Offer, Result, SurfaceEvent};
use wayland_client::{
    event_created_child,
    protocol::{
        wl_data_device::{self, WlDataDevice},
        wl_data_device_manager::DndAction,
        wl_data_offer::{self, WlDataOffer},
        wl_data_source::{self, WlDataSource},
    },
};

use super::{Incoming, Source, Types, incoming};
use crate::{State, on_event};

impl Source {
    pub fn types(&self) -> Vec<String> {
        self.offer.0.iter().map(|(mime_type, _)| mime_type.clone()).collect()
    }
}

impl State {
    pub fn start_drag(&mut self, offer: Offer) -> Result<()> {
        let (Some(palette), Some(device)) = (self.palette(), &self.selection.device) else {
            return Err(Error::WindowGone);
        };
        let source = self.data_source(Source { offer: offer.with_aliases(), board: None });
        source.set_actions(DndAction::Copy);
        device.start_drag(Some(&source), &palette.backdrop, None, self.last_serial);
        palette.let_pointer_through(self, true);
        self.selection.is_dragging = true;
        Ok(())
    }

    pub(super) fn put_with_focus(&self, source: Option<Source>) {
        let source = source.map(|source| self.data_source(source));
        self.selection
            .device
            .iter()
            .for_each(|it| it.set_selection(source.as_ref(), self.last_serial));
    }

    pub(super) fn end_drag(&mut self, dropped: bool) {
        if std::mem::take(&mut self.selection.is_dragging) {
            self.palette().inspect(|palette| palette.let_pointer_through(self, false));
            self.tell_palette(SurfaceEvent::DragEnded { dropped });
        }
    }

    fn data_source(&self, source: Source) -> WlDataSource {
        let types = source.types();
        let made = self.globals.data_devices.create_data_source(&self.queue, source);
        types.into_iter().for_each(|mime_type| made.offer(mime_type));
        made
    }

    fn source_event(
        &mut self,
        object: &WlDataSource,
        event: wl_data_source::Event,
        source: &Source,
    ) {
        match event {
            wl_data_source::Event::Send { mime_type, fd } => self.serve(source, &mime_type, fd),
            wl_data_source::Event::DndDropPerformed => self.end_drag(true),
            wl_data_source::Event::Cancelled | wl_data_source::Event::DndFinished => {
                object.destroy();
                self.source_ended(source);
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &WlDataDevice, event: wl_data_device::Event, (): &()) {
        let unwanted = match event {
            wl_data_device::Event::Selection { id } if self.selection.control.is_none() => {
                return self.board_changed(Board::Clipboard, id.map(|it| Box::new(it) as _));
            }
            wl_data_device::Event::Selection { id } => id,
            wl_data_device::Event::Enter { id, .. } => {
                std::mem::replace(&mut self.selection.passing_offer, id)
            }
            wl_data_device::Event::Leave => self.selection.passing_offer.take(),
            _ => None,
        };
        unwanted.inspect(WlDataOffer::destroy);
    }
}

incoming!(WlDataOffer, wl_data_offer::Event);
on_event!(WlDataSource, Source, source_event);
on_event!(
    WlDataDevice,
    (),
    device_event,
    event_created_child!(State, WlDataDevice, [
        wl_data_device::EVT_DATA_OFFER_OPCODE => (WlDataOffer, Types::default()),
    ]);
);
