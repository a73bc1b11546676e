use crate::{KeyPress, Modifiers, Offer, Point, Rect, Result, Size};

/// Deskhand's own panels: above all windows, undecorated, never tiled or in a taskbar.
pub trait Surfaces {
    /// An error says what the desktop needs before it shows any.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Makes a hidden surface. It costs no pixel memory until it is first drawn.
    fn create(&self, role: Role) -> Result<SurfaceId>;

    /// Shows the surface on the pointer's monitor, or gives a shown one a new size on the monitor
    /// that it is on. Each call is answered by [`SurfaceEvent::Configured`], and the change becomes
    /// visible with the [`present`](Self::present) that follows.
    ///
    /// A [`Role::Palette`] gets every key from this call on.
    fn show(&self, surface: SurfaceId, placement: Placement) -> Result<()>;

    /// Puts pixels on screen. After each `Configured` the whole frame is used, whatever its damage.
    /// A frame of another size than the last `Configured` gave is ignored.
    fn present(&self, surface: SurfaceId, frame: Frame<'_>) -> Result<()>;

    /// Hides the surface and frees its pixel memory. If it still has the keyboard, that goes back
    /// to the window that had it before; a focus that the user has moved stays where it is.
    fn hide(&self, surface: SurfaceId);

    /// Hides it for good.
    fn destroy(&self, surface: SurfaceId);

    /// Turns the input method on and tells it where the caret is, or turns it off.
    fn set_caret(&self, surface: SurfaceId, caret: Option<Rect>);

    fn set_cursor(&self, surface: SurfaceId, cursor: Cursor);

    /// Starts dragging a copy of `offer` with the primary button, which is down now.
    /// [`SurfaceEvent::DragEnded`] follows instead of the button's release.
    fn start_drag(&self, surface: SurfaceId, offer: Offer) -> Result<()>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SurfaceId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Takes the keyboard and the pointer. Only one is shown at a time.
    Palette,
    /// Takes neither: clicks pass through it.
    Notice,
    /// As a notice, but behind the palette.
    Scenery,
    /// Takes the pointer while that is over it, and through a drag that starts on it.
    Bar,
    /// As a bar, but it cannot be seen and is never drawn.
    Handle,
}

/// Where a panel goes, in logical pixels. Unless it is [`At`](Anchor::At) a point, it is centred in
/// the work area, and shrunk to fit it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub width: f32,
    pub height: f32,
    /// Of the panel's corners, for the window's shape and the blur behind it.
    pub radius: f32,
    /// Room for a shadow on each side. It takes no clicks, and [`Backdrop::Opaque`] has none.
    pub margin: f32,
    pub anchor: Anchor,
}

impl Placement {
    /// Shrinks it to a work area of this logical size, and gives its panel's corner there.
    pub fn within(self, width: f32, height: f32) -> (Self, (f32, f32)) {
        let fitted = Self { width: self.width.min(width), height: self.height.min(height), ..self };
        let spare = height - fitted.height;
        let top = match self.anchor {
            Anchor::Top(fraction) => (height * fraction).min(spare),
            Anchor::Bottom(gap) => (spare - gap).max(0.0),
            Anchor::At(_) => return (self, (0.0, 0.0)),
        };
        (fitted, ((width - fitted.width) / 2.0, top))
    }

    /// What it comes to on a monitor that has room for all of it.
    pub fn on(self, scale: f32, backdrop: Backdrop) -> Geometry {
        let pixels = |logical: f32| (logical * scale).round() as u32;
        let margin = if backdrop == Backdrop::Opaque { 0 } else { pixels(self.margin) };
        let (width, height) = (pixels(self.width), pixels(self.height));
        let size = Size { width: width + 2 * margin, height: height + 2 * margin };
        let panel = Rect { x: margin as i32, y: margin as i32, width, height };
        Geometry { size, panel, scale, backdrop }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    /// The panel's top edge lies this fraction of the way down the work area.
    Top(f32),
    /// The panel's bottom edge lies this far above the work area's.
    Bottom(f32),
    /// The panel's top left corner, in the units of a [`Monitor`](crate::Monitor)'s frame.
    At(Point),
}

/// What a [`Placement`] came to on one monitor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Geometry {
    /// Of the whole surface, margin included.
    pub size: Size,
    /// The panel within the surface.
    pub panel: Rect,
    /// Device pixels to a logical one.
    pub scale: f32,
    pub backdrop: Backdrop,
}

/// What shows through a surface's transparent pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backdrop {
    /// Nothing: alpha is ignored, and the back end cuts the surface to the panel's shape.
    Opaque,
    /// The windows behind it.
    Clear,
    /// The windows behind it, blurred under the panel.
    Blurred,
}

#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    pub size: Size,
    /// Rows of `0xAARRGGBB` with premultiplied alpha, top first.
    pub pixels: &'a [u32],
    /// What differs from the frame before.
    pub damage: &'a [Rect],
}

impl Frame<'_> {
    /// The whole rows that `area` lies in.
    pub fn rows(&self, area: Rect) -> &[u32] {
        let width = self.size.width as usize;
        &self.pixels[area.y as usize * width..area.bottom() as usize * width]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Cursor {
    #[default]
    Arrow,
    Text,
    /// Over an edge that can be dragged sideways.
    Columns,
    Rows,
}

impl Cursor {
    /// In every cursor theme.
    pub fn name(self) -> &'static str {
        match self {
            Self::Arrow => "left_ptr",
            Self::Text => "xterm",
            Self::Columns => "sb_h_double_arrow",
            Self::Rows => "sb_v_double_arrow",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum SurfaceEvent {
    /// Draw at this geometry. It also comes unasked, when the monitor or its scale changes.
    Configured(Geometry),
    Key(KeyPress),
    Modifiers(Modifiers),
    /// The input method's unfinished text, empty when there is none. `caret` is a byte offset.
    Preedit {
        text: String,
        caret: usize,
    },
    /// Text that the input method has finished.
    Commit(String),
    /// In device pixels from the surface's corner. A surface that appears under a resting pointer
    /// gets none until the pointer moves or is pressed; a press always has one before it.
    PointerMoved {
        x: f32,
        y: f32,
    },
    PointerLeft,
    Button {
        button: Button,
        pressed: bool,
    },
    Scroll(Scroll),
    DragEnded {
        dropped: bool,
    },
    /// The user turned to another window or clicked outside, or the surface's monitor went away.
    FocusLost,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    Primary,
    Secondary,
    Middle,
}

impl Button {
    pub const NAMES: [(&str, Self); 3] =
        [("left", Self::Primary), ("right", Self::Secondary), ("middle", Self::Middle)];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.into_iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| it.1)
    }
}

/// Positive is towards the end of a list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scroll {
    Notches(f32),
    /// Logical pixels, from a touchpad.
    Pixels(f32),
}
