//! ext-data-control, and wlr-data-control that it was copied from.

use deskhand_desktop::Board;
use wayland_client::{
    Proxy, QueueHandle, delegate_noop, event_created_child, globals::GlobalList,
    protocol::wl_seat::WlSeat,
};
use wayland_protocols::ext::data_control::v1::client as ext;
use wayland_protocols_wlr::data_control::v1::client as wlr;

use super::{Incoming, Source, Types, incoming};
use crate::{State, on_event};

#[expect(private_interfaces, reason = "only the clipboard calls it")]
pub trait Control {
    fn start(&mut self, seat: &WlSeat, queue: &QueueHandle<State>);
    fn put(&self, board: Board, source: Option<Source>, queue: &QueueHandle<State>);
}

pub fn bind_data_control(
    list: &GlobalList,
    queue: &QueueHandle<State>,
) -> Option<Box<dyn Control>> {
    standard::bind(list, queue).or_else(|| of_wlroots::bind(list, queue))
}

macro_rules! protocol {
    (
        $name:ident, $newest:literal, $source_event:ident, $device_event:ident,
        $manager:path, $device:path, $source:path, $offer:path,
        $devices:path, $sources:path, $offer_event:path
    ) => {
        mod $name {
            use super::*;
            use {$device as Device, $devices as devices, $manager as Manager};
            use {$offer as Offer, $source as DataSource, $sources as sources};

            struct Bound(Manager, Option<Device>);

            pub fn bind(list: &GlobalList, queue: &QueueHandle<State>) -> Option<Box<dyn Control>> {
                Some(Box::new(Bound(list.bind(queue, 1..=$newest, ()).ok()?, None)))
            }

            impl Control for Bound {
                fn start(&mut self, seat: &WlSeat, queue: &QueueHandle<State>) {
                    self.1 = Some(self.0.get_data_device(seat, queue, ()));
                }

                fn put(&self, board: Board, source: Option<Source>, queue: &QueueHandle<State>) {
                    let Some(device) = &self.1 else { return };
                    let source = source.map(|source| {
                        let types = source.types();
                        let made = self.0.create_data_source(queue, source);
                        types.into_iter().for_each(|mime_type| made.offer(mime_type));
                        made
                    });
                    let has_primary = device.version() >= devices::REQ_SET_PRIMARY_SELECTION_SINCE;
                    match board {
                        Board::Clipboard => device.set_selection(source.as_ref()),
                        Board::Primary if has_primary => device.set_primary_selection(source.as_ref()),
                        Board::Primary => {}
                    }
                }
            }

            impl State {
                fn $source_event(&mut self, it: &DataSource, event: sources::Event, source: &Source) {
                    if let sources::Event::Send { mime_type, fd } = event {
                        self.serve(source, &mime_type, fd);
                    } else {
                        it.destroy();
                        self.source_ended(source);
                    }
                }

                fn $device_event(&mut self, _: &Device, event: devices::Event, (): &()) {
                    let (board, offer) = match event {
                        devices::Event::Selection { id } => (Board::Clipboard, id),
                        devices::Event::PrimarySelection { id } => (Board::Primary, id),
                        _ => return,
                    };
                    self.board_changed(board, offer.map(|it| Box::new(it) as _));
                }
            }

            incoming!(Offer, $offer_event);
            delegate_noop!(State: Manager);
            on_event!(DataSource, Source, $source_event);
            on_event!(
                Device,
                (),
                $device_event,
                event_created_child!(State, Device, [
                    devices::EVT_DATA_OFFER_OPCODE => (Offer, Types::default()),
                ]);
            );
        }
    };
}

protocol!(
    standard,
    1,
    ext_source_event,
    ext_device_event,
    ext::ext_data_control_manager_v1::ExtDataControlManagerV1,
    ext::ext_data_control_device_v1::ExtDataControlDeviceV1,
    ext::ext_data_control_source_v1::ExtDataControlSourceV1,
    ext::ext_data_control_offer_v1::ExtDataControlOfferV1,
    ext::ext_data_control_device_v1,
    ext::ext_data_control_source_v1,
    ext::ext_data_control_offer_v1::Event
);

protocol!(
    of_wlroots,
    2,
    wlr_source_event,
    wlr_device_event,
    wlr::zwlr_data_control_manager_v1::ZwlrDataControlManagerV1,
    wlr::zwlr_data_control_device_v1::ZwlrDataControlDeviceV1,
    wlr::zwlr_data_control_source_v1::ZwlrDataControlSourceV1,
    wlr::zwlr_data_control_offer_v1::ZwlrDataControlOfferV1,
    wlr::zwlr_data_control_device_v1,
    wlr::zwlr_data_control_source_v1,
    wlr::zwlr_data_control_offer_v1::Event
);
