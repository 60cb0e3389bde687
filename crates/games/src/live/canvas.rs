//! A frame as a list of shapes, which the browser draws.
//!
//! Positions are in pixels from the top left corner of a 960 x 640 picture.

use glam::Vec2;
use serde::Serialize;

/// The picture's width and height in pixels.
pub(crate) const SIZE: Vec2 = Vec2::new(960.0, 640.0);

/// A colour with its opacity, packed as `0xRRGGBBAA`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Colour(pub u32);

pub(crate) const WHITE: Colour = Colour::rgb(0xf4f7fb);
pub(crate) const NIGHT: Colour = Colour::rgb(0x0b1020);
pub(crate) const CYAN: Colour = Colour::rgb(0x4fd6ff);
pub(crate) const AMBER: Colour = Colour::rgb(0xffc247);
pub(crate) const CORAL: Colour = Colour::rgb(0xff6b6b);
pub(crate) const MINT: Colour = Colour::rgb(0x5cf2b0);
pub(crate) const VIOLET: Colour = Colour::rgb(0xb98cff);
/// Only the hitbox overlay uses this colour.
pub(crate) const LIME: Colour = Colour::rgb(0xb6ff3c);

impl Colour {
    /// Creates an opaque colour from `0xRRGGBB`.
    pub(crate) const fn rgb(rgb: u32) -> Self {
        Self((rgb << 8) | 0xff)
    }

    /// Returns this colour with an opacity from 0 to 1.
    pub(crate) fn with_opacity(self, opacity: f32) -> Self {
        let alpha = (opacity * 255.0) as u8;
        Self((self.0 & !0xff) | u32::from(alpha))
    }

    /// Returns the colour that lies `share` of the way from this one to `other`.
    pub(crate) fn blend(self, other: Self, share: f32) -> Self {
        let own_channels = self.0.to_be_bytes();
        let other_channels = other.0.to_be_bytes();
        let blend_channel = |index: usize| {
            let from = f32::from(own_channels[index]);
            let to = f32::from(other_channels[index]);
            (from + (to - from) * share.clamp(0.0, 1.0)) as u8
        };
        Self(u32::from_be_bytes(std::array::from_fn(blend_channel)))
    }
}

/// How a line of text is aligned with its position, as in a web canvas's `textAlign`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Align {
    /// The text starts at its position.
    Left,
    /// The text is centred on its position.
    Center,
    /// The text ends at its position.
    Right,
}

/// What the client should do with the player's own mouse pointer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cursor {
    /// The pointer is visible.
    #[default]
    Shown,
    /// The pointer is hidden, since it would run ahead of the delayed one that the game draws.
    Hidden,
    /// The pointer is locked, and the mouse sends [`Input::Look`](super::Input::Look).
    Locked,
}

/// One thing to draw. Positions and sizes are in pixels.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "is", rename_all = "snake_case")]
pub enum Shape {
    /// A rectangle with round corners.
    Rect {
        /// The position of the top left corner.
        at: [f32; 2],
        /// The width and the height.
        size: [f32; 2],
        /// The radius of the corners.
        radius: f32,
        /// The width of the outline, or 0 to fill the rectangle.
        stroke: f32,
        /// The colour of the outline or the fill.
        colour: Colour,
    },
    /// Any number of circles of one size.
    Circles {
        /// The centre of each circle.
        at: Vec<[f32; 2]>,
        /// The radius of every circle.
        radius: f32,
        /// The width of the outline, or 0 to fill the circles.
        stroke: f32,
        /// The colour of the outline or the fill.
        colour: Colour,
    },
    /// An open line through some points, or a filled polygon.
    Path {
        /// The points, in order.
        at: Vec<[f32; 2]>,
        /// The width of the line, or 0 to fill the polygon.
        stroke: f32,
        /// The colour of the line or the fill.
        colour: Colour,
    },
    /// One line of text.
    Text {
        /// The position of the text, which is level with the middle of its letters.
        at: [f32; 2],
        /// The size of the font.
        size: f32,
        /// Which part of the text lies at its position.
        align: Align,
        /// The words to draw.
        text: String,
        /// The colour of the letters.
        colour: Colour,
    },
    /// A vertical gradient across the whole width of the picture.
    Sky {
        /// The y coordinate of the top edge.
        from: f32,
        /// The y coordinate of the bottom edge.
        to: f32,
        /// The colours at the top and at the bottom.
        colours: [Colour; 2],
    },
    /// A rectangle that the client moves up and down by itself, with no delay.
    ///
    /// It stays level with the pointer, or the up and down keys move it. Pong's shadow is one.
    Follower {
        /// The x coordinate of the left edge.
        x: f32,
        /// The y coordinate of the middle, by the input that has reached the game so far.
        y: f32,
        /// The width and the height.
        size: [f32; 2],
        /// How fast the keys move the rectangle, in pixels a second.
        key_speed: f32,
        /// The colour of the fill.
        colour: Colour,
    },
}

/// One frame of a game: everything that the client needs to draw a picture of 960 x 640 pixels.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Canvas {
    /// What the client should do with the mouse pointer.
    pub cursor: Cursor,
    /// The shapes to draw, from the back to the front.
    pub shapes: Vec<Shape>,
}

/// The stroke width that fills a shape.
const FILLED: f32 = 0.0;

/// Positions are cut to an eighth of a pixel, which is finer than anyone sees, and short in JSON.
const STEPS_PER_PIXEL: f32 = 8.0;

fn snap(position: Vec2) -> [f32; 2] {
    let steps = (position * STEPS_PER_PIXEL).as_ivec2();
    (steps.as_vec2() / STEPS_PER_PIXEL).into()
}

impl Canvas {
    /// Fills the whole width between two y coordinates with a vertical gradient.
    pub(crate) fn gradient(&mut self, from_y: f32, to_y: f32, top: Colour, bottom: Colour) {
        self.shapes.push(Shape::Sky { from: from_y, to: to_y, colours: [top, bottom] });
    }

    /// Draws a filled rectangle, whose corners have this `radius`.
    pub(crate) fn rect(&mut self, top_left: Vec2, size: Vec2, radius: f32, colour: Colour) {
        let at = snap(top_left);
        self.shapes.push(Shape::Rect { at, size: snap(size), radius, stroke: FILLED, colour });
    }

    /// Draws the outline of a rectangle with square corners.
    pub(crate) fn outline(&mut self, top_left: Vec2, size: Vec2, stroke: f32, colour: Colour) {
        let at = snap(top_left);
        self.shapes.push(Shape::Rect { at, size: snap(size), radius: 0.0, stroke, colour });
    }

    /// Draws a filled circle.
    pub(crate) fn disc(&mut self, centre: Vec2, radius: f32, colour: Colour) {
        self.discs([centre], radius, colour);
    }

    /// Draws many filled circles as one shape.
    pub(crate) fn discs(
        &mut self,
        centres: impl IntoIterator<Item = Vec2>,
        radius: f32,
        colour: Colour,
    ) {
        let at = centres.into_iter().map(snap).collect();
        self.shapes.push(Shape::Circles { at, radius: radius.max(0.0), stroke: FILLED, colour });
    }

    /// Draws the outline of a circle.
    pub(crate) fn ring(&mut self, centre: Vec2, radius: f32, stroke: f32, colour: Colour) {
        let at = vec![snap(centre)];
        self.shapes.push(Shape::Circles { at, radius: radius.max(0.0), stroke, colour });
    }

    /// Draws a filled polygon.
    pub(crate) fn polygon(&mut self, corners: impl IntoIterator<Item = Vec2>, colour: Colour) {
        self.line(corners, FILLED, colour);
    }

    /// Draws a line through `points`, if there are at least two.
    pub(crate) fn line(
        &mut self,
        points: impl IntoIterator<Item = Vec2>,
        stroke: f32,
        colour: Colour,
    ) {
        let at: Vec<_> = points.into_iter().map(snap).collect();
        if at.len() > 1 {
            self.shapes.push(Shape::Path { at, stroke, colour });
        }
    }

    /// Draws one line of text in a font of this `size`.
    pub(crate) fn text(
        &mut self,
        position: Vec2,
        size: f32,
        align: Align,
        colour: Colour,
        text: impl ToString,
    ) {
        let text = text.to_string();
        self.shapes.push(Shape::Text { at: snap(position), size, align, text, colour });
    }
}
