//! Shows and hides our panels, and follows the monitor that each is on.

use deskhand_desktop::{
    Anchor, Cursor, Error, Event, Frame, Offer, Placement, Rect, Result, Role, SurfaceEvent,
    SurfaceId, Surfaces,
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
    pub role: Role,
    /// `None` while it is hidden.
    pub layer: Option<Layer>,
    /// A surface learns its monitor only once it is on screen, and starts with this guess.
    last_scale: f32,
    pub cursor: Cursor,
}

impl Surfaces for Wayland {
    fn create(&self, role: Role) -> Result<SurfaceId> {
        let surfaces = &mut self.state.borrow_mut().surfaces;
        surfaces.push(Surface { role, layer: None, last_scale: 1.0, cursor: Cursor::Arrow });
        Ok(SurfaceId(surfaces.len() as u32 - 1))
    }

    fn show(&self, id: SurfaceId, placement: Placement) -> Result<()> {
        let state = &mut *self.state.borrow_mut();
        let site = state.output_for(placement)?.map(|output| output.frame);
        if let Some(layer) = state.layer(id).filter(|layer| layer.site == site) {
            if !layer.move_to(placement) {
                state.configure(id);
            }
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

    fn destroy(&self, id: SurfaceId) {
        self.hide(id);
    }

    fn set_caret(&self, _: SurfaceId, caret: Option<Rect>) {
        self.state.borrow_mut().move_caret(caret);
    }

    fn set_cursor(&self, id: SurfaceId, cursor: Cursor) {
        let mut state = self.state.borrow_mut();
        state.surfaces[id.0 as usize].cursor = cursor;
        state.show_cursor();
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

    /// Of the one that is open, whoever shows it.
    pub fn palette_id(&self) -> Option<SurfaceId> {
        self.palette().map(|palette| palette.id).or_else(|| self.helper.as_ref()?.stage.palette())
    }

    pub fn is_palette(&self, surface: &WlSurface) -> bool {
        self.palette().is_some_and(|palette| palette.backdrop == *surface)
    }

    /// `None` leaves the choice to the compositor.
    pub fn output_for(&self, placement: Placement) -> Result<Option<&Output>> {
        let Anchor::At(point) = placement.anchor else { return Ok(None) };
        let output = self.outputs.iter().find(|output| output.frame.holds(point));
        output.map(Some).ok_or_else(|| Error::Failed("That monitor is not there. Try again".into()))
    }

    /// A panel at a point moves with its output, and is then no longer at that point.
    pub fn close_displaced(&mut self) {
        let is_displaced = |layer: &&Layer| {
            let is_there = |it: &Output| {
                Some(it.frame) == layer.site && Some(&it.object) == layer.output.as_ref()
            };
            layer.site.is_some() && !self.outputs.iter().any(is_there)
        };
        let layers = self.surfaces.iter().filter_map(|surface| surface.layer.as_ref());
        for id in layers.filter(is_displaced).map(|layer| layer.id).collect::<Vec<_>>() {
            self.close(id);
        }
    }

    fn close(&mut self, id: SurfaceId) {
        self.hide(id);
        self.events.push(Event::Surface(id, SurfaceEvent::FocusLost));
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
            zwlr_layer_surface_v1::Event::Closed => self.close(*id),
            _ => {}
        }
    }

    fn surface_event(&mut self, surface: &WlSurface, event: wl_surface::Event, (): &()) {
        let mut layers = self.surfaces.iter_mut().filter_map(|surface| surface.layer.as_mut());
        if let wl_surface::Event::Enter { output } = event
            && let Some(layer) =
                layers.find(|layer| layer.backdrop == *surface && layer.site.is_none())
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
