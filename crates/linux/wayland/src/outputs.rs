//! Monitors, for their scale and their place.

use deskhand_desktop::{Change, Rect};
use wayland_client::{
    Proxy,
    protocol::{
        wl_output::{self, WlOutput},
        wl_registry::WlRegistry,
    },
};
use wayland_protocols::xdg::xdg_output::zv1::client::zxdg_output_v1::{self, ZxdgOutputV1};

use crate::{State, on_event};

/// Fractional scales are multiples of one over this.
pub const SCALE_STEPS: f32 = 120.0;

pub struct Output {
    pub object: WlOutput,
    name: u32,
    pub connector: Option<String>,
    whole_scale: i32,
    /// The longer side, so that a rotation does not matter.
    pixels: i32,
    /// In logical pixels.
    pub frame: Rect,
}

impl Output {
    /// Older compositors tell a fractional scale only through the two sizes.
    pub fn scale(&self) -> f32 {
        let ratio = self.pixels as f32 / self.frame.width.max(self.frame.height) as f32;
        let scale = if ratio.is_normal() { ratio } else { self.whole_scale as f32 };
        ((scale * SCALE_STEPS).round() / SCALE_STEPS).clamp(0.5, 8.0)
    }
}

impl State {
    pub fn add_output(&mut self, registry: &WlRegistry, interface: &str, name: u32, version: u32) {
        if interface == WlOutput::interface().name && self.output(name).is_none() {
            let object = registry.bind(name, version.min(3), &self.queue, name);
            if let Some(manager) = &self.globals.xdg_outputs {
                manager.get_xdg_output(&object, &self.queue, name);
            }
            self.outputs.push(Output {
                object,
                name,
                connector: None,
                whole_scale: 1,
                pixels: 0,
                frame: Rect::default(),
            });
        }
    }

    pub fn remove_output(&mut self, name: u32) {
        self.outputs.retain(|output| output.name != name);
        self.outputs_changed();
    }

    fn outputs_changed(&mut self) {
        self.close_displaced();
        self.follow_scales();
        self.desk_changed(Change::Any);
    }

    fn output(&mut self, name: u32) -> Option<&mut Output> {
        self.outputs.iter_mut().find(|output| output.name == name)
    }

    fn output_event(&mut self, _: &WlOutput, event: wl_output::Event, name: &u32) {
        let Some(output) = self.output(*name) else { return };
        match event {
            wl_output::Event::Scale { factor } => output.whole_scale = factor,
            wl_output::Event::Mode { width, height, .. } => output.pixels = width.max(height),
            wl_output::Event::Done => self.outputs_changed(),
            _ => {}
        }
    }

    fn xdg_output_event(&mut self, _: &ZxdgOutputV1, event: zxdg_output_v1::Event, name: &u32) {
        match (event, self.output(*name)) {
            (zxdg_output_v1::Event::LogicalSize { width, height }, Some(output)) => {
                (output.frame.width, output.frame.height) =
                    (width.max(0) as u32, height.max(0) as u32);
            }
            (zxdg_output_v1::Event::LogicalPosition { x, y }, Some(output)) => {
                (output.frame.x, output.frame.y) = (x, y);
            }
            (zxdg_output_v1::Event::Name { name }, Some(output)) => output.connector = Some(name),
            (zxdg_output_v1::Event::Done, _) => self.outputs_changed(),
            _ => {}
        }
    }
}

on_event!(WlOutput, u32, output_event);
on_event!(ZxdgOutputV1, u32, xdg_output_event);
