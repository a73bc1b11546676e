use std::{
    fs::File,
    io::Write,
    os::{fd::OwnedFd, unix::net::UnixStream},
    path::Path,
};

use wayland_client::{
    Connection, Dispatch, EventQueue, QueueHandle, delegate_noop, event_created_child,
    globals::registry_queue_init, protocol::wl_seat::WlSeat,
};
use wayland_protocols_wlr::data_control::v1::client::{
    zwlr_data_control_device_v1::{self as device, ZwlrDataControlDeviceV1 as Device},
    zwlr_data_control_manager_v1::ZwlrDataControlManagerV1 as Manager,
    zwlr_data_control_offer_v1::ZwlrDataControlOfferV1 as Offer,
    zwlr_data_control_source_v1::{self as source, ZwlrDataControlSourceV1 as Source},
};

use super::{Client, Forms};
use crate::Result;

#[derive(Default)]
struct Requests(Vec<(String, OwnedFd)>);

struct Holder {
    queue: EventQueue<Requests>,
    requests: Requests,
    device: Device,
    unanswered: Vec<OwnedFd>,
}

pub(super) fn take(socket: &Path, forms: &Forms) -> Result<Box<dyn Client>> {
    let (globals, mut queue) =
        registry_queue_init(&Connection::from_socket(UnixStream::connect(socket)?)?)?;
    let (handle, mut requests) = (queue.handle(), Requests::default());
    let (manager, seat): (Manager, WlSeat) =
        (globals.bind(&handle, 1..=1, ())?, globals.bind(&handle, 1..=1, ())?);
    let (device, source) =
        (manager.get_data_device(&seat, &handle, ()), manager.create_data_source(&handle, ()));
    forms.iter().for_each(|(mime_type, _)| source.offer(mime_type.clone()));
    device.set_selection(Some(&source));
    queue.roundtrip(&mut requests)?;
    Ok(Box::new(Holder { queue, requests, device, unanswered: Vec::new() }))
}

impl Client for Holder {
    fn clear(&mut self) -> Result<()> {
        self.device.set_selection(None);
        Ok(())
    }

    fn answer(&mut self, forms: &Forms) -> Result<Vec<String>> {
        self.queue.roundtrip(&mut self.requests)?;
        let answered = self.requests.0.drain(..).map(|(mime_type, sink)| {
            match forms.iter().find(|form| form.0 == mime_type) {
                Some((_, Some(bytes))) => drop(File::from(sink).write_all(bytes)),
                _ => self.unanswered.push(sink),
            }
            mime_type
        });
        Ok(answered.collect())
    }
}

impl Dispatch<Source, ()> for Requests {
    fn event(
        requests: &mut Self,
        _: &Source,
        event: source::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
        if let source::Event::Send { mime_type, fd } = event {
            requests.0.push((mime_type, fd));
        }
    }
}

impl Dispatch<Device, ()> for Requests {
    fn event(
        _: &mut Self,
        _: &Device,
        _: device::Event,
        (): &(),
        _: &Connection,
        _: &QueueHandle<Self>,
    ) {
    }

    event_created_child!(Requests, Device, [device::EVT_DATA_OFFER_OPCODE => (Offer, ())]);
}

crate::ignore_registry!(Requests);
delegate_noop!(Requests: Manager);
delegate_noop!(Requests: ignore WlSeat);
delegate_noop!(Requests: ignore Offer);
