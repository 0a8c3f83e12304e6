//! A drawing as a list of shapes.

use super::Colour;

/// `[x, y]` in the picture's own units, from its top left corner.
type Point = [f64; 2];

/// Shapes on a white page. The page is scaled to a sensible size, so any unit will do.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    pub(crate) size: Point,
    pub(crate) shapes: Vec<Shape>,
}

impl Picture {
    /// An empty page. A margin is added around it.
    pub fn new(width: f64, height: f64) -> Self {
        Picture {
            size: [width, height],
            shapes: Vec::new(),
        }
    }

    /// The same with a line of text under it.
    pub(crate) fn captioned(mut self, caption: impl ToString) -> Self {
        let height = self.size[0] / 18.0;
        self.add(Shape::label(
            [self.size[0] / 2.0, self.size[1] + height],
            height,
            caption,
        ));
        self.size[1] += 1.6 * height;
        self
    }

    /// Draws `shape` over those before it.
    pub fn add(&mut self, shape: Shape) {
        self.shapes.push(shape);
    }
}

/// One element of a [`Picture`]. Apart from a label, it has no fill and no stroke until given one.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Shape {
    pub(crate) form: Form,
    pub(crate) fill: Option<Colour>,
    pub(crate) stroke: Option<(Colour, f64)>,
    /// Times in seconds, ascending, each with the shape's offset then.
    pub(crate) track: Vec<(f64, Point)>,
    /// The number and the name of the spot that it is.
    pub(crate) spot: Option<(usize, String)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    Rectangle {
        corner: Point,
        size: Point,
        rounding: f64,
    },
    Circle {
        centre: Point,
        radius: f64,
    },
    Line(Vec<Point>),
    Polygon(Vec<Point>),
    Label {
        centre: Point,
        height: f64,
        text: String,
    },
}

impl Shape {
    fn new(form: Form) -> Self {
        Shape {
            form,
            fill: None,
            stroke: None,
            track: Vec::new(),
            spot: None,
        }
    }

    /// A rectangle from its top left corner, with corners rounded to the radius `rounding`.
    pub fn rectangle(corner: [f64; 2], size: [f64; 2], rounding: f64) -> Self {
        Self::new(Form::Rectangle {
            corner,
            size,
            rounding,
        })
    }

    /// The unseen rectangle that a player touches to [choose](crate::Game::choose) the spot `number`.
    /// `name` says what is there, to someone who cannot see it.
    pub fn spot(corner: [f64; 2], size: [f64; 2], number: usize, name: impl ToString) -> Self {
        let spot = Some((number, super::words::escaped(&name.to_string())));
        Shape {
            spot,
            ..Self::rectangle(corner, size, 0.1)
        }
    }

    /// A circle.
    pub fn circle(centre: [f64; 2], radius: f64) -> Self {
        Self::new(Form::Circle { centre, radius })
    }

    /// An open line through `points`.
    pub fn line(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::new(Form::Line(points.into_iter().collect()))
    }

    /// A closed outline through `points`.
    pub fn polygon(points: impl IntoIterator<Item = [f64; 2]>) -> Self {
        Self::new(Form::Polygon(points.into_iter().collect()))
    }

    /// One line of text in ink, with letters `height` high. It always stays text.
    pub fn label(centre: [f64; 2], height: f64, text: impl ToString) -> Self {
        let text = super::words::escaped(&text.to_string());
        Self::new(Form::Label {
            centre,
            height,
            text,
        })
        .fill(Colour::INK)
    }

    /// Fills the shape.
    pub fn fill(mut self, colour: Colour) -> Self {
        self.fill = Some(colour);
        self
    }

    /// Outlines the shape.
    pub fn stroke(mut self, colour: Colour, width: f64) -> Self {
        self.stroke = Some((colour, width));
        self
    }

    /// Animates the shape: it glides through these offsets from its place, each at its time in
    /// seconds. The picture starts again shortly after its last shape has come to rest.
    pub fn moving(mut self, track: impl IntoIterator<Item = (f64, [f64; 2])>) -> Self {
        self.track = track.into_iter().collect();
        self
    }
}
