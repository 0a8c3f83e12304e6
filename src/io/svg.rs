//! Pictures as SVG.

use std::io::{self, Write};

use itertools::Itertools;
use svg::Node;
use svg::node::element::Element;

use crate::show::picture::Form;
use crate::show::{Colour, Picture, Shape};

/// The most solutions that are drawn side by side.
const MOST_PICTURES: usize = 24;
/// No further solution is drawn once there are this many shapes and points.
const MOST_DETAIL: usize = 200_000;
/// Pixels: the longer side of a simple picture, and of the most detailed.
const SIDES: (f64, f64) = (480.0, 1200.0);
/// The width in pixels that prints on both A4 and Letter.
const SHEET: f64 = 720.0;
const MARGIN: f64 = 16.0;
/// The height in pixels that labels should have, where the size allows.
const READABLE: f64 = 11.0;
/// The seconds that an animation rests before it starts again.
const REST: f64 = 2.0;

/// Whether another picture may join these.
pub(crate) fn has_room(pictures: &[Picture]) -> bool {
    let detail = |shape: &Shape| match &shape.form {
        Form::Line(points) | Form::Polygon(points) => points.len(),
        _ => 1,
    };
    let shapes = pictures.iter().flat_map(|picture| &picture.shapes);
    pictures.len() < MOST_PICTURES && shapes.map(detail).sum::<usize>() < MOST_DETAIL
}

/// Writes the pictures in rows, as one document for a screen.
#[cfg(any(test, fuzzing, feature = "cli"))]
pub(crate) fn write(pictures: &[Picture], out: &mut dyn Write) -> io::Result<()> {
    lay_out(pictures, false, out)
}

/// The pictures as a document of the width of a page, and as long as they need.
pub(crate) fn sheet(pictures: &[Picture]) -> String {
    as_text(pictures, true)
}

fn lay_out(pictures: &[Picture], is_sheet: bool, out: &mut dyn Write) -> io::Result<()> {
    let shapes = || pictures.iter().flat_map(|picture| &picture.shapes);
    let extent = |axis: usize| {
        pictures
            .iter()
            .map(|p| p.size[axis])
            .fold(f64::MIN_POSITIVE, f64::max)
    };
    let (width, height, count) = (extent(0), extent(1), pictures.len().max(1) as f64);
    // The rows make a page somewhat wider than high.
    let columns = match is_sheet {
        true => (0.7 * count * height / width)
            .sqrt()
            .round()
            .min(if count > 12.0 { 3.0 } else { 2.0 }),
        false => (1.5 * count * height / width).sqrt().ceil(),
    };
    let columns = columns.clamp(1.0, count);
    let rows = (count / columns).ceil();
    let columns = (count / rows).ceil();
    let longer = (columns * width).max(rows * height);
    let smallest_label = shapes().filter_map(|shape| match shape.form {
        Form::Label { height, .. } => Some(height),
        _ => None,
    });
    let for_labels = longer * READABLE / smallest_label.fold(f64::INFINITY, f64::min);
    let for_shapes = 12.0 * (shapes().count() as f64).sqrt();
    let for_number = SIDES.0 * count.powf(0.25);
    let scale = match is_sheet {
        true => (SHEET / columns - 2.0 * MARGIN) / width,
        false => for_labels.max(for_shapes).max(for_number).min(SIDES.1) / longer,
    };
    let cell = [width, height].map(|side| side * scale + 2.0 * MARGIN);
    let [page_width, page_height] = [columns * cell[0], rows * cell[1]].map(f64::ceil);
    let last_move = shapes()
        .filter_map(|shape| Some(shape.track.last()?.0))
        .fold(0.0, f64::max);

    // The crate would hold a whole document in memory, so only the shapes go through it.
    writeln!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{page_width}\" height=\"{page_height}\" \
         viewBox=\"0 0 {page_width} {page_height}\" {STYLE}>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"{}\"/>",
        Colour::PAPER
    )?;
    for (index, picture) in pictures.iter().enumerate() {
        let place = [index % columns as usize, index / columns as usize];
        let pen = Pen {
            scale,
            origin: [0, 1].map(|axis| place[axis] as f64 * cell[axis] + MARGIN),
            period: last_move + REST,
        };
        for shape in &picture.shapes {
            writeln!(out, "{}", pen.element(shape))?;
        }
    }
    writeln!(out, "</svg>")
}

/// The last attributes of every document, by which it is also told from other people's.
const STYLE: &str = "font-family=\"sans-serif\" text-anchor=\"middle\" fill=\"none\" \
                     stroke-linecap=\"round\" stroke-linejoin=\"round\"";

/// Whether a file that has this `start` was written here.
#[cfg(feature = "cli")]
pub(crate) fn is_ours(start: &str) -> bool {
    start.starts_with("<svg ") && start.lines().next().is_some_and(|tag| tag.contains(STYLE))
}

/// The same document as text.
pub(crate) fn document(pictures: &[Picture]) -> String {
    as_text(pictures, false)
}

fn as_text(pictures: &[Picture], is_sheet: bool) -> String {
    let mut out = Vec::new();
    lay_out(pictures, is_sheet, &mut out).expect("a list takes all");
    String::from_utf8(out).expect("the document is written from text")
}

impl Picture {
    /// The picture as an SVG document, in which labels stay text.
    pub fn to_svg(&self) -> String {
        document(std::slice::from_ref(self))
    }
}

/// Turns a picture's units into pixels. A browser draws tiny letters badly even when they are
/// scaled up, so this is not left to a transform.
struct Pen {
    scale: f64,
    origin: [f64; 2],
    /// The seconds of one round of the animation.
    period: f64,
}

impl Pen {
    fn length(&self, units: f64) -> f64 {
        (units * self.scale * 100.0).round() / 100.0
    }

    fn point(&self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.length(point[axis] + self.origin[axis] / self.scale))
    }

    fn element(&self, shape: &Shape) -> Element {
        let mut element = self.outline(&shape.form);
        if let Some(colour) = shape.fill {
            element.assign("fill", colour.to_string());
        }
        if let Some((colour, width)) = shape.stroke {
            element.assign("stroke", colour.to_string());
            element.assign("stroke-width", self.length(width).max(0.01));
        }
        if let Some((number, name)) = &shape.spot {
            element.assign("data-spot", *number);
            element.assign("aria-label", name.as_str());
        }
        if shape.track.is_empty() {
            return element;
        }
        // White space within a label would become part of its text.
        let mut group = Element::new("g");
        group.append(element);
        group.append(self.animation(&shape.track));
        group
    }

    fn outline(&self, form: &Form) -> Element {
        let with = |name: &str, numbers: &[(&str, f64)]| {
            let mut element = Element::new(name);
            numbers
                .iter()
                .for_each(|&(name, number)| element.assign(name, number));
            element
        };
        match *form {
            Form::Rectangle {
                corner,
                size,
                rounding,
            } => {
                let ([x, y], [width, height]) =
                    (self.point(corner), size.map(|side| self.length(side)));
                let mut element = with(
                    "rect",
                    &[("x", x), ("y", y), ("width", width), ("height", height)],
                );
                if rounding > 0.0 {
                    element.assign("rx", self.length(rounding));
                }
                element
            }
            Form::Circle { centre, radius } => {
                let [x, y] = self.point(centre);
                with(
                    "circle",
                    &[("cx", x), ("cy", y), ("r", self.length(radius))],
                )
            }
            Form::Line(ref points) | Form::Polygon(ref points) => {
                let is_open = matches!(form, Form::Line(_));
                let mut element = Element::new(if is_open { "polyline" } else { "polygon" });
                let points = points.iter().map(|&point| self.point(point));
                let points = points.format_with(" ", |[x, y], put| put(&format_args!("{x},{y}")));
                element.assign("points", points.to_string());
                element
            }
            Form::Label {
                centre,
                height,
                ref text,
            } => {
                // Not every viewer knows `dominant-baseline`.
                let [x, y] = self.point([centre[0], centre[1] + 0.35 * height]);
                let mut element = with(
                    "text",
                    &[("x", x), ("y", y), ("font-size", self.length(height))],
                );
                element.append(svg::node::Text::new(text));
                element
            }
        }
    }

    fn animation(&self, track: &[(f64, [f64; 2])]) -> Element {
        let (first, last) = (track[0].1, track[track.len() - 1].1);
        let stops = [&[(0.0, first)], track, &[(self.period, last)]].concat();
        let share = |time: f64| format!("{:.6}", (time / self.period).clamp(0.0, 1.0));
        let offset = |[x, y]: [f64; 2]| format!("{} {}", self.length(x), self.length(y));
        let mut element = Element::new("animateTransform");
        element.assign("attributeName", "transform");
        element.assign("type", "translate");
        element.assign("dur", format!("{:.3}s", self.period));
        element.assign("repeatCount", "indefinite");
        element.assign("keyTimes", stops.iter().map(|stop| share(stop.0)).join(";"));
        element.assign("values", stops.iter().map(|stop| offset(stop.1)).join(";"));
        element
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(size: f64, shape: Shape) -> String {
        let mut picture = Picture::new(size, size);
        picture.add(shape);
        picture.to_svg()
    }

    #[test]
    fn a_label_stays_text() {
        let text = written(1.0, Shape::label([0.5; 2], 0.2, "</text><script>&\x1b"));
        assert!(
            text.contains(">&lt;/text&gt;&lt;script&gt;&amp;\\u{1b}</text>"),
            "{text}"
        );
    }

    #[test]
    fn any_unit_gives_a_page_of_a_sensible_size() {
        for size in [0.001, 1e6] {
            assert!(written(size, Shape::circle([0.0; 2], size)).contains("r=\"480\""));
        }
    }

    #[test]
    fn a_track_is_held_from_the_start_to_the_end_of_the_round() {
        let shape = Shape::circle([0.0; 2], 1.0).moving([(1.0, [0.0; 2]), (2.0, [1.0, 0.0])]);
        let text = written(480.0, shape);
        assert!(
            text.contains("keyTimes=\"0.000000;0.250000;0.500000;1.000000\""),
            "{text}"
        );
        assert!(text.contains("values=\"0 0;0 0;1 0;1 0\""), "{text}");
    }
}
