//! Shows and hides our panels, and follows the monitor that each is on.

use deskhand_desktop::{
    Cursor, Event, Frame, Offer, Placement, Rect, Result, Role, SurfaceEvent, SurfaceId, Surfaces,
};
use wayland_client::protocol::wl_surface::{self, WlSurface};
use wayland_protocols::wp::fractional_scale::v1::client::wp_fractional_scale_v1::{
    self, WpFractionalScaleV1,
};
use wayland_protocols_wlr::layer_shell::v1::client::zwlr_layer_surface_v1::{
    self, ZwlrLayerSurfaceV1,
};

use crate::{
    State, Wayland,
    layer::Layer,
    on_event,
    outputs::{Output, SCALE_STEPS},
};

pub struct Surface {
    role: Role,
    /// `None` while it is hidden.
    layer: Option<Layer>,
    /// A surface learns its monitor only once it is on screen, and starts with this guess.
    last_scale: f32,
}

impl Surfaces for Wayland {
    fn create(&self, role: Role) -> Result<SurfaceId> {
        let surfaces = &mut self.state.borrow_mut().surfaces;
        surfaces.push(Surface { role, layer: None, last_scale: 1.0 });
        Ok(SurfaceId(surfaces.len() as u32 - 1))
    }

    fn show(&self, id: SurfaceId, placement: Placement) -> Result<()> {
        let state = &mut *self.state.borrow_mut();
        if let Some(layer) = state.layer(id) {
            (layer.placement, layer.layout) = (placement, None);
            state.configure(id);
        } else {
            let layer = Layer::new(state, id, state.surfaces[id.0 as usize].role, placement);
            state.surfaces[id.0 as usize].layer = Some(layer?);
            state.flush();
        }
        Ok(())
    }

    fn present(&self, id: SurfaceId, frame: Frame<'_>) -> Result<()> {
        let state = &mut *self.state.borrow_mut();
        if let Some(layer) = &mut state.surfaces[id.0 as usize].layer {
            layer.present(&state.globals.shm, &state.queue, &frame)?;
        }
        state.flush();
        Ok(())
    }

    fn hide(&self, id: SurfaceId) {
        self.state.borrow_mut().hide(id);
    }

    fn set_caret(&self, _: SurfaceId, caret: Option<Rect>) {
        self.state.borrow_mut().move_caret(caret);
    }

    fn set_cursor(&self, _: SurfaceId, cursor: Cursor) {
        self.state.borrow_mut().show_cursor(cursor);
    }

    fn start_drag(&self, _: SurfaceId, offer: Offer) -> Result<()> {
        self.state.borrow_mut().start_drag(offer)
    }
}

impl State {
    pub fn palette(&self) -> Option<&Layer> {
        let mut palettes = self.surfaces.iter().filter(|surface| surface.role == Role::Palette);
        palettes.find_map(|surface| surface.layer.as_ref())
    }

    pub fn is_palette(&self, surface: &WlSurface) -> bool {
        self.palette().is_some_and(|palette| palette.backdrop == *surface)
    }

    pub fn follow_scales(&mut self) {
        (0..self.surfaces.len() as u32).for_each(|id| self.configure(SurfaceId(id)));
    }

    fn hide(&mut self, id: SurfaceId) {
        if self.palette().is_some_and(|palette| palette.id == id) {
            self.reserve_activation_token();
            self.keys.forget_palette();
            self.selection.is_dragging = false;
        }
        self.surfaces[id.0 as usize].layer = None;
        self.flush();
    }

    fn layer(&mut self, id: SurfaceId) -> Option<&mut Layer> {
        self.surfaces[id.0 as usize].layer.as_mut()
    }

    /// Asks for a new frame if the layout has changed.
    fn configure(&mut self, id: SurfaceId) {
        let Surface { layer: Some(layer), last_scale, .. } = &mut self.surfaces[id.0 as usize]
        else {
            return;
        };
        let own = self.outputs.iter().find(|it| Some(&it.object) == layer.output.as_ref());
        let likely = self.outputs.iter().find(|it| it.scale() == *last_scale);
        let of_output = own.or(likely).or(self.outputs.first()).map(Output::scale);
        *last_scale = layer.preferred_scale.or(of_output).unwrap_or(1.0);
        if let Some(layout) = layer.lay_out(*last_scale).filter(|it| Some(*it) != layer.layout) {
            layer.set_layout(layout);
            self.events.push(Event::Surface(id, SurfaceEvent::Configured(layout.geometry)));
        }
    }

    fn shell_event(
        &mut self,
        shell: &ZwlrLayerSurfaceV1,
        event: zwlr_layer_surface_v1::Event,
        id: &SurfaceId,
    ) {
        let Some(layer) = self.layer(*id).filter(|layer| layer.shell == *shell) else { return };
        match event {
            zwlr_layer_surface_v1::Event::Configure { serial, width, height } => {
                shell.ack_configure(serial);
                let work_area = Some((width.max(1), height.max(1)));
                if std::mem::replace(&mut layer.work_area, work_area) != work_area {
                    layer.layout = None;
                }
                self.configure(*id);
            }
            zwlr_layer_surface_v1::Event::Closed => {
                self.hide(*id);
                self.events.push(Event::Surface(*id, SurfaceEvent::FocusLost));
            }
            _ => {}
        }
    }

    fn surface_event(&mut self, surface: &WlSurface, event: wl_surface::Event, (): &()) {
        let mut layers = self.surfaces.iter_mut().filter_map(|surface| surface.layer.as_mut());
        if let wl_surface::Event::Enter { output } = event
            && let Some(layer) = layers.find(|layer| layer.backdrop == *surface)
        {
            layer.output = Some(output);
            self.follow_scales();
        }
    }

    fn scale_event(
        &mut self,
        _: &WpFractionalScaleV1,
        event: wp_fractional_scale_v1::Event,
        id: &SurfaceId,
    ) {
        if let wp_fractional_scale_v1::Event::PreferredScale { scale: steps @ 1.. } = event
            && let Some(layer) = self.layer(*id)
        {
            layer.preferred_scale = Some(steps as f32 / SCALE_STEPS);
            self.configure(*id);
        }
    }
}

on_event!(ZwlrLayerSurfaceV1, SurfaceId, shell_event);
on_event!(WlSurface, (), surface_event);
on_event!(WpFractionalScaleV1, SurfaceId, scale_event);
