//! What a view leaves when it is drawn: marks to paint, and regions for the pointer and for screen
//! readers. Both come from one pass, so what is clicked or read out is always what is seen.

use std::{cell::RefCell, rc::Rc};

use deskhand_core::icon::{Bitmap, Symbol};
use deskhand_desktop::Rect;
use iced_core::{
    Background, Color, Point, Rectangle, Size, Transformation, image,
    layout::{Layout, Limits, Node},
    mouse,
    renderer::{self, Quad},
    widget::Tree,
};

use crate::{
    access::Description,
    paint::{Clip, Mark, Outline, Plate, Same, Shadow, Shape, pixel},
    text::{Fit, Flow, Typeset, Typesetter},
};

/// `T` names the things in a view that can be pointed at.
pub type Element<T> = iced_core::Element<'static, T, (), Scene<T>>;

pub struct Region<T> {
    pub target: T,
    /// In device pixels; empty if it is out of view.
    pub bounds: Rect,
    pub description: Option<Description>,
    /// The position of the region that it lies in.
    pub parent: Option<usize>,
    pub text: Option<EditedText>,
}

/// The part of a field's text that was drawn.
pub struct EditedText {
    pub typeset: Rc<Typeset>,
    pub x: i32,
    pub first_byte: usize,
}

impl EditedText {
    pub fn byte_at(&self, x: f32) -> usize {
        self.first_byte + self.typeset.byte_at(x - self.x as f32)
    }
}

/// It takes logical pixels from the widgets, and keeps device pixels.
pub struct Scene<T> {
    pub marks: Vec<Mark>,
    pub regions: Vec<Region<T>>,
    /// For the input method.
    pub caret: Option<Rect>,
    pub scale: f32,
    typesetter: Rc<RefCell<Typesetter>>,
    clips: Vec<Clip>,
    transformations: Vec<Transformation>,
    open_region: Option<usize>,
}

impl<T> Scene<T> {
    /// `panel` is where the view goes on the surface.
    pub fn new(typesetter: Rc<RefCell<Typesetter>>, panel: Rect, scale: f32) -> Self {
        let to_device = Transformation::translate(panel.x as f32, panel.y as f32)
            * Transformation::scale(scale);
        Self {
            marks: Vec::new(),
            regions: Vec::new(),
            caret: None,
            scale,
            typesetter,
            clips: vec![Clip { rect: panel, fade: 0 }],
            transformations: vec![to_device],
            open_region: None,
        }
    }

    pub fn lay_out(&self, view: &mut Element<T>, room: Size) -> (Tree, Node) {
        let mut tree = Tree::new(&*view);
        let node = view.as_widget_mut().layout(&mut tree, self, &Limits::new(Size::ZERO, room));
        (tree, node)
    }

    pub fn draw(&mut self, mut view: Element<T>, room: Size) {
        let (tree, node) = self.lay_out(&mut view, room);
        let (style, viewport) = (renderer::Style::default(), Rectangle::with_size(room));
        let pointer = mouse::Cursor::Unavailable;
        view.as_widget().draw(&tree, self, &(), &style, Layout::new(&node), pointer, &viewport);
    }

    /// Edges are rounded, not sizes, so that neighbours still touch at any scale.
    pub fn to_device(&self, bounds: Rectangle) -> Rect {
        let exact = bounds * self.transformation();
        let edges = [exact.x, exact.y, exact.x + exact.width, exact.y + exact.height];
        let [left, top, right, bottom] = edges.map(|edge| edge.round() as i32);
        Rect::from_edges(left, top, right, bottom)
    }

    /// A thin line is whole device pixels wide, to stay sharp.
    pub fn line_width(&self, logical: f32) -> f32 {
        if logical > 0.0 { (logical * self.scale).floor().max(1.0) } else { 0.0 }
    }

    pub fn typeset(&self, text: &Rc<str>, size: f32, fit: Fit) -> Rc<Typeset> {
        self.typesetter.borrow_mut().set(text, size * self.scale, fit)
    }

    pub fn flow(&self, size: f32, width: f32) -> Flow {
        Flow {
            typesetter: self.typesetter.clone(),
            size: size * self.scale,
            width: self.pixels(width),
        }
    }

    pub fn size_of(&self, typeset: &Typeset) -> Size {
        Size::new(typeset.width.ceil(), typeset.height) * self.scale.recip()
    }

    pub fn pixels(&self, logical: f32) -> u32 {
        (logical * self.scale).round() as u32
    }

    pub fn symbol(&self, symbol: Symbol, size: f32) -> Rc<Bitmap> {
        self.typesetter.borrow_mut().symbols.get(symbol, self.pixels(size))
    }

    pub fn fill_text(&mut self, typeset: &Rc<Typeset>, corner: Point, color: Color) {
        let Rect { x, y, .. } = self.to_device(Rectangle::new(corner, Size::ZERO));
        self.mark(Shape::Text { text: Same(typeset.clone()), x, y, ink: pixel::from_color(color) });
    }

    /// In the middle of `bounds`, never stretched. `color` is for a symbolic one.
    pub fn fill_bitmap(&mut self, bitmap: Rc<Bitmap>, bounds: Rectangle, color: Color) {
        let rect = self.to_device(bounds);
        let inset = |room: u32, size: u32| (room as i32 - size as i32) / 2;
        let size = bitmap.size;
        let (x, y) =
            (rect.x + inset(rect.width, size.width), rect.y + inset(rect.height, size.height));
        self.mark(Shape::Image { bitmap: Same(bitmap), x, y, ink: pixel::from_color(color) });
    }

    pub fn fill_rect(&mut self, rect: Rect, color: Color) {
        let (outline, fill) = (Outline { rect, radius: 0.0 }, pixel::from_color(color));
        let plate = Plate { outline, fill, border: 0, border_width: 0.0, is_ground: false };
        self.mark(Shape::Plate(plate));
    }

    /// Its outline, seen through a window for each corner and each dash.
    pub fn fill_dashes(&mut self, quad: Quad, color: Color) {
        const DASH: f32 = 4.0;
        let (Rectangle { x, y, width, height }, corner) =
            (quad.bounds, quad.border.radius.top_left);
        let windows = |from: f32, length: f32| {
            let straight = (length - 2.0 * corner).max(0.0);
            let count = (straight / DASH / 2.0).floor();
            let step = straight / (2.0 * count + 1.0);
            (0..count as u32).map(move |nth| (from + corner + step * (2 * nth + 1) as f32, step))
        };
        let (left, top) = ([x, x + width - corner], [y, y + height - corner]);
        let corners = left.into_iter().flat_map(|x| top.map(|y| (x, y, corner, corner)));
        let across = windows(x, width).flat_map(|(x, step)| top.map(|y| (x, y, step, corner)));
        let down = windows(y, height).flat_map(|(y, step)| left.map(|x| (x, y, corner, step)));
        let outline = Quad { border: quad.border.color(color).width(1), ..quad };
        for (x, y, width, height) in corners.chain(across).chain(down) {
            self.clipped(Rectangle { x, y, width, height }, 0.0, |scene| {
                renderer::Renderer::fill_quad(scene, outline, Color::TRANSPARENT);
            });
        }
    }

    /// The shadow and the plate of a quad that lies at `rect`.
    pub fn shapes_of(&self, quad: Quad, rect: Rect, fill: Color) -> (Option<Shadow>, Plate) {
        let outline = Outline { rect, radius: quad.border.radius.top_left * self.scale };
        let shadow = (quad.shadow.blur_radius > 0.0).then(|| Shadow {
            outline,
            color: pixel::from_color(quad.shadow.color),
            blur: quad.shadow.blur_radius * self.scale,
            drop: self.pixels(quad.shadow.offset.y) as i32,
        });
        let plate = Plate {
            outline,
            fill: pixel::from_color(fill),
            border: pixel::from_color(quad.border.color),
            border_width: self.line_width(quad.border.width),
            is_ground: false,
        };
        (shadow, plate)
    }

    /// Cuts what `draw` makes to `bounds`, fading it out over `fade` at the top and the bottom.
    pub fn clipped(&mut self, bounds: Rectangle, fade: f32, draw: impl FnOnce(&mut Self)) {
        self.push_clip(bounds, self.pixels(fade) as i32);
        draw(self);
        self.clips.pop();
    }

    /// Regions that `draw` makes lie within this one, and are found before it.
    pub fn region(
        &mut self,
        target: T,
        bounds: Rectangle,
        description: Option<Description>,
        draw: impl FnOnce(&mut Self) -> Option<EditedText>,
    ) {
        let bounds = self.to_device(bounds).intersection(self.clip().rect).unwrap_or_default();
        let (at, parent) = (self.regions.len(), self.open_region);
        self.regions.push(Region { target, bounds, description, parent, text: None });
        self.open_region = Some(at);
        self.regions[at].text = draw(self);
        self.open_region = parent;
    }

    fn mark(&mut self, shape: Shape) {
        self.marks.push(Mark { shape, clip: self.clip() });
    }

    fn clip(&self) -> Clip {
        self.clips[self.clips.len() - 1]
    }

    fn push_clip(&mut self, bounds: Rectangle, fade: i32) {
        let rect = self.to_device(bounds).intersection(self.clip().rect).unwrap_or_default();
        self.clips.push(Clip { rect, fade });
    }

    fn transformation(&self) -> Transformation {
        self.transformations[self.transformations.len() - 1]
    }
}

impl<T> renderer::Renderer for Scene<T> {
    fn start_layer(&mut self, bounds: Rectangle) {
        self.push_clip(bounds, 0);
    }

    fn end_layer(&mut self) {
        self.clips.pop();
    }

    fn start_transformation(&mut self, transformation: Transformation) {
        self.transformations.push(self.transformation() * transformation);
    }

    fn end_transformation(&mut self) {
        self.transformations.pop();
    }

    fn fill_quad(&mut self, quad: Quad, background: impl Into<Background>) {
        let Background::Color(fill) = background.into() else { return };
        let (shadow, plate) = self.shapes_of(quad, self.to_device(quad.bounds), fill);
        if let Some(shadow) = shadow {
            self.mark(Shape::Shadow(shadow));
        }
        if plate.fill != 0 || plate.border != 0 {
            self.mark(Shape::Plate(plate));
        }
    }

    fn reset(&mut self, _bounds: Rectangle) {
        self.marks.clear();
        self.regions.clear();
    }

    fn allocate_image(
        &mut self,
        _handle: &image::Handle,
        callback: impl FnOnce(Result<image::Allocation, image::Error>) + Send + 'static,
    ) {
        callback(Err(image::Error::Unsupported));
    }
}
