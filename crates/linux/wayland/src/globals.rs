//! The compositor's services that we use.

use deskhand_desktop::{Error, Result};
use wayland_client::{
    Dispatch, Proxy, QueueHandle, WEnum, delegate_noop,
    globals::{GlobalList, GlobalListContents},
    protocol::{
        wl_compositor::WlCompositor,
        wl_data_device_manager::WlDataDeviceManager,
        wl_region::WlRegion,
        wl_registry::{self, WlRegistry},
        wl_seat::{self, Capability, WlSeat},
        wl_shm::WlShm,
        wl_shm_pool::WlShmPool,
        wl_subcompositor::WlSubcompositor,
        wl_subsurface::WlSubsurface,
    },
};
use wayland_protocols::{
    ext::idle_notify::v1::client::ext_idle_notifier_v1::ExtIdleNotifierV1,
    wp::{
        fractional_scale::v1::client::wp_fractional_scale_manager_v1::WpFractionalScaleManagerV1,
        text_input::zv3::client::zwp_text_input_manager_v3::ZwpTextInputManagerV3,
        viewporter::client::{wp_viewport::WpViewport, wp_viewporter::WpViewporter},
    },
    xdg::{
        activation::v1::client::xdg_activation_v1::XdgActivationV1,
        xdg_output::zv1::client::zxdg_output_manager_v1::ZxdgOutputManagerV1,
    },
};
use wayland_protocols_wlr::layer_shell::v1::client::zwlr_layer_shell_v1::ZwlrLayerShellV1;

use crate::{Shell, State, on_event};

pub struct Globals {
    pub compositor: WlCompositor,
    pub subcompositor: WlSubcompositor,
    pub shm: WlShm,
    pub seat: WlSeat,
    /// GNOME has none, and needs none.
    pub layer_shell: Option<ZwlrLayerShellV1>,
    pub viewporter: WpViewporter,
    pub data_devices: WlDataDeviceManager,
    pub fractional_scales: Option<WpFractionalScaleManagerV1>,
    pub xdg_outputs: Option<ZxdgOutputManagerV1>,
    pub activation: Option<XdgActivationV1>,
    pub idle_notifier: Option<ExtIdleNotifierV1>,
    pub has_virtual_keyboards: bool,
}

impl Globals {
    pub fn bind(
        list: &GlobalList,
        queue: &QueueHandle<State>,
        shell: Option<Shell>,
    ) -> Result<Self> {
        Ok(Self {
            layer_shell: (shell != Some(Shell::Gnome))
                .then(|| required(list, queue, 1, 4))
                .transpose()?,
            compositor: required(list, queue, 4, 4)?,
            subcompositor: required(list, queue, 1, 1)?,
            shm: required(list, queue, 1, 1)?,
            seat: required(list, queue, 5, 5)?,
            viewporter: required(list, queue, 1, 1)?,
            data_devices: required(list, queue, 3, 3)?,
            fractional_scales: list.bind(queue, 1..=1, ()).ok(),
            xdg_outputs: list.bind(queue, 1..=2, ()).ok(),
            idle_notifier: list.bind(queue, 1..=1, ()).ok(),
            has_virtual_keyboards: offers(list, "zwp_virtual_keyboard_manager_v1"),
            activation: list.bind(queue, 1..=1, ()).ok(),
        })
    }
}

fn offers(list: &GlobalList, interface: &str) -> bool {
    list.contents().with_list(|all| all.iter().any(|it| it.interface == interface))
}

/// By what is offered, since a nested compositor inherits the outer one's variables.
pub fn shell_behind(list: &GlobalList) -> Option<Shell> {
    let is_mutter = offers(list, "gtk_shell1") && !offers(list, ZwlrLayerShellV1::interface().name);
    offers(list, "org_kde_plasma_shell").then_some(Shell::Kde).or(is_mutter.then_some(Shell::Gnome))
}

fn required<T>(list: &GlobalList, queue: &QueueHandle<State>, oldest: u32, newest: u32) -> Result<T>
where
    T: Proxy + 'static,
    State: Dispatch<T, ()>,
{
    list.bind(queue, oldest..=newest, ()).map_err(|_| {
        let name = T::interface().name;
        Error::Unsupported(format!(
            "This compositor lacks {name}, which the palette needs. Use GNOME, KDE, sway or an X11 session"
        ))
    })
}

impl State {
    pub fn bind_the_rest(&mut self, list: &GlobalList) {
        for global in list.contents().clone_list() {
            self.add_output(list.registry(), &global.interface, global.name, global.version);
        }
        let (seat, queue) = (&self.globals.seat, &self.queue);
        if self.shell() == Some(Shell::Gnome) {
            return;
        }
        self.selection.device = Some(self.globals.data_devices.get_data_device(seat, queue, ()));
        self.selection.control = crate::clipboard::bind_data_control(list, queue);
        let inputs = list.bind::<ZwpTextInputManagerV3, _, _>(queue, 1..=1, ());
        self.text_input.object = inputs.ok().map(|it| it.get_text_input(seat, queue, ()));
        if self.sway.is_none() && self.helper.is_none() {
            self.toplevels = crate::toplevels::Toplevels::bind(list, queue);
        }
    }

    fn registry_event(
        &mut self,
        registry: &WlRegistry,
        event: wl_registry::Event,
        _: &GlobalListContents,
    ) {
        match event {
            wl_registry::Event::Global { name, interface, version } => {
                self.add_output(registry, &interface, name, version);
            }
            wl_registry::Event::GlobalRemove { name } => self.remove_output(name),
            _ => {}
        }
    }

    fn seat_event(&mut self, _: &WlSeat, event: wl_seat::Event, (): &()) {
        if let wl_seat::Event::Capabilities { capabilities: WEnum::Value(has) } = event {
            self.plug_keyboard(has.contains(Capability::Keyboard));
            self.plug_pointer(has.contains(Capability::Pointer));
        }
    }
}

on_event!(WlRegistry, GlobalListContents, registry_event);
on_event!(WlSeat, (), seat_event);
delegate_noop!(State: ignore WlShm);
delegate_noop!(State: WlCompositor);
delegate_noop!(State: WlDataDeviceManager);
delegate_noop!(State: WlRegion);
delegate_noop!(State: WlShmPool);
delegate_noop!(State: WlSubcompositor);
delegate_noop!(State: WlSubsurface);
delegate_noop!(State: WpFractionalScaleManagerV1);
delegate_noop!(State: WpViewport);
delegate_noop!(State: WpViewporter);
delegate_noop!(State: XdgActivationV1);
delegate_noop!(State: ZwlrLayerShellV1);
delegate_noop!(State: ZwpTextInputManagerV3);
delegate_noop!(State: ZxdgOutputManagerV1);
