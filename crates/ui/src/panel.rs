//! One of our surfaces, and the picture on it.

use std::{cell::RefCell, rc::Rc};

use deskhand_desktop::{
    Anchor, Backdrop, Cursor, Frame, Geometry, Placement, Rect, Result, Role, SurfaceId, Surfaces,
};
use iced_core::{Border, Color, Shadow, Size, Vector, renderer::Quad};

use crate::{
    paint::{Clip, Mark, Picture, Plate, Shape, pixel},
    scene::{Element, Region, Scene},
    text::Typesetter,
    theme::Theme,
};

/// The size and place that a view wants, in logical pixels before the user's zoom.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Form {
    pub size: Size,
    pub radius: f32,
    /// How far its shadow reaches.
    pub shadow: f32,
    pub ground: Ground,
    pub anchor: Anchor,
    /// The user's interface size.
    pub zoom: f32,
}

/// What a view is drawn on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    /// The theme's panel, with an outline.
    Card,
    /// Edge to edge, in this colour or else the theme's. Where nothing shows through, it is solid.
    Plain(Option<Color>),
}

impl Form {
    fn placement(self) -> Placement {
        Placement {
            width: self.size.width * self.zoom,
            height: self.size.height * self.zoom,
            radius: self.radius * self.zoom,
            margin: self.shadow * self.zoom,
            anchor: self.anchor,
        }
    }
}

pub struct Panel<T> {
    pub id: SurfaceId,
    pub regions: Vec<Region<T>>,
    pub picture: Picture,
    surfaces: Rc<dyn Surfaces>,
    typesetter: Rc<RefCell<Typesetter>>,
    shown: Option<Form>,
    /// What the shown form came to; `None` until the desktop has said.
    geometry: Option<Geometry>,
    /// The desktop has nothing of the present geometry yet.
    needs_whole_frame: bool,
    caret: Option<Rect>,
    cursor: Cursor,
    /// As when it was last shown, which is the best guess for the next time.
    pub monitor_scale: f32,
    backdrop: Backdrop,
}

impl<T> Panel<T> {
    pub(crate) fn new(
        surfaces: Rc<dyn Surfaces>,
        role: Role,
        typesetter: Rc<RefCell<Typesetter>>,
    ) -> Result<Self> {
        Ok(Self {
            id: surfaces.create(role)?,
            regions: Vec::new(),
            picture: Picture::default(),
            surfaces,
            typesetter,
            shown: None,
            geometry: None,
            needs_whole_frame: false,
            caret: None,
            cursor: Cursor::Arrow,
            monitor_scale: 1.0,
            backdrop: Backdrop::Opaque,
        })
    }

    pub fn show(&mut self, form: Form) -> Result<()> {
        if self.shown != Some(form) {
            self.surfaces.show(self.id, form.placement())?;
            (self.shown, self.geometry) = (Some(form), None);
        }
        Ok(())
    }

    pub fn hide(&mut self) {
        if self.shown.take().is_some() {
            self.move_caret(None);
            self.set_cursor(Cursor::Arrow);
            self.surfaces.hide(self.id);
            self.geometry = None;
            self.regions.clear();
        }
    }

    /// Gives its memory back too.
    pub fn put_away(&mut self) {
        self.hide();
        self.picture = Picture::default();
    }

    /// From a position in device pixels to logical ones from the panel's corner.
    pub fn to_logical(&self, x: f32, y: f32) -> Option<(f32, f32)> {
        let (Geometry { panel, scale, .. }, zoom) = (self.geometry?, self.shown?.zoom);
        Some(((x - panel.x as f32) / scale / zoom, (y - panel.y as f32) / scale / zoom))
    }

    pub fn is_shown(&self) -> bool {
        self.shown.is_some()
    }

    pub fn set_cursor(&mut self, cursor: Cursor) {
        if std::mem::replace(&mut self.cursor, cursor) != cursor {
            self.surfaces.set_cursor(self.id, cursor);
        }
    }

    pub fn configure(&mut self, geometry: Geometry) {
        (self.monitor_scale, self.backdrop) = (geometry.scale, geometry.backdrop);
        self.geometry = Some(geometry).filter(|_| self.is_shown());
        self.needs_whole_frame = true;
    }

    /// The size that a view takes when it may be at most `width` wide.
    pub fn measure(&self, mut view: Element<T>, width: f32, zoom: f32) -> Size {
        let scene = Scene::new(self.typesetter.clone(), Rect::default(), self.monitor_scale * zoom);
        let size = scene.lay_out(&mut view, Size::new(width, f32::INFINITY)).1.size();
        Size::new(size.width.ceil(), size.height.ceil())
    }

    /// Draws the shown form, once the desktop has answered. `view` gets the room that there is.
    pub fn draw(&mut self, theme: Theme, view: impl FnOnce(Size) -> Element<T>) -> Result<()> {
        let (Some(form), Some(geometry)) = (self.shown, self.geometry) else { return Ok(()) };
        let mut scene = self.compose(form, geometry, theme, view);
        self.regions = std::mem::take(&mut scene.regions);
        let damage = self.paint(geometry, theme, scene.marks);
        if std::mem::take(&mut self.needs_whole_frame) || !damage.is_empty() {
            let frame =
                Frame { size: geometry.size, pixels: &self.picture.pixels, damage: &damage };
            self.surfaces.present(self.id, frame)?;
            // The benchmark times by it, on desktops whose screen it cannot watch.
            tracing::trace!("frame shown");
        }
        self.move_caret(scene.caret);
        Ok(())
    }

    /// Draws while hidden what will probably be shown next, which then only has to be copied.
    pub fn rehearse(&mut self, form: Form, theme: Theme, view: impl FnOnce(Size) -> Element<T>) {
        let geometry = form.placement().on(self.monitor_scale, self.backdrop);
        let scene = self.compose(form, geometry, theme, view);
        self.paint(geometry, theme, scene.marks);
    }

    /// The innermost and topmost region at a position in device pixels.
    pub fn region_at(&self, x: f32, y: f32) -> Option<&Region<T>> {
        let (x, y) = (x.floor() as i32, y.floor() as i32);
        self.regions.iter().rev().find(|region| region.bounds.contains(x, y))
    }

    fn compose(
        &self,
        form: Form,
        geometry: Geometry,
        theme: Theme,
        view: impl FnOnce(Size) -> Element<T>,
    ) -> Scene<T> {
        let (panel, scale) = (geometry.panel, geometry.scale * form.zoom);
        let mut scene = Scene::new(self.typesetter.clone(), panel, scale);
        let (fill, outline) = match form.ground {
            Ground::Card => (theme.panel(geometry.backdrop), 1.0),
            Ground::Plain(None) => (theme.panel(geometry.backdrop), 0.0),
            Ground::Plain(Some(own)) if geometry.backdrop == Backdrop::Opaque => {
                (Color { a: 1.0, ..own }, 0.0)
            }
            Ground::Plain(Some(own)) => (own, 0.0),
        };
        let quad = Quad {
            border: Border { color: theme.border(), width: outline, radius: form.radius.into() },
            shadow: Shadow {
                color: theme.shadow(),
                offset: Vector::new(0.0, form.shadow * 0.25),
                blur_radius: form.shadow * 0.75,
            },
            ..Quad::default()
        };
        let (shadow, plate) = scene.shapes_of(quad, panel, fill);
        let shadow = shadow.filter(|_| geometry.backdrop != Backdrop::Opaque).map(Shape::Shadow);
        let ground = Shape::Plate(Plate { is_ground: true, ..plate });
        let clip = Clip { rect: geometry.size.into(), fade: 0 };
        scene.marks.extend(shadow.into_iter().chain([ground]).map(|shape| Mark { shape, clip }));

        let room = Size::new(panel.width as f32, panel.height as f32) * scale.recip();
        scene.draw(view(room), room);
        scene
    }

    fn paint(&mut self, geometry: Geometry, theme: Theme, marks: Vec<Mark>) -> Vec<Rect> {
        // Where alpha is ignored, a corner's smoothed pixels would otherwise blend into black.
        let blank = match geometry.backdrop {
            Backdrop::Opaque => pixel::from_color(theme.panel(Backdrop::Opaque)),
            Backdrop::Clear | Backdrop::Blurred => 0,
        };
        self.picture.update(geometry.size, blank, marks)
    }

    fn move_caret(&mut self, caret: Option<Rect>) {
        if std::mem::replace(&mut self.caret, caret) != caret {
            self.surfaces.set_caret(self.id, caret);
        }
    }
}

impl<T> Drop for Panel<T> {
    fn drop(&mut self) {
        self.surfaces.destroy(self.id);
    }
}
