//! A schedule as a Gantt chart: a band for each resource, and in it a bar for each task.

use itertools::Itertools;

use super::{Assignment, Constraints};
use crate::puzzles::language::evaluate::Resource;
use crate::show::{Colour, Picture, Shape};

const MOST_BARS: usize = 4096;
/// The width of the whole span of time.
const WIDTH: f64 = 24.0;
const LETTER: f64 = 0.28;

/// A task that runs.
struct Bar {
    /// Its place in its constraint's list, which labels it and gives it its colour.
    place: usize,
    span: [i128; 2],
    demand: i64,
    lane: usize,
}

/// Tasks that run at once get different lanes.
fn bars(resource: &Resource) -> Vec<Bar> {
    let running = resource
        .iter()
        .enumerate()
        .filter(|(_, own)| own[1] > 0 && own[2] > 0);
    let mut ends: Vec<i128> = Vec::new();
    let bar = |(place, &[start, duration, demand]): (usize, &[i64; 3])| {
        let span = [start.into(), i128::from(start) + i128::from(duration)];
        let lane = ends
            .iter()
            .position(|&end| end <= span[0])
            .unwrap_or(ends.len());
        ends.resize(ends.len().max(lane + 1), 0);
        ends[lane] = span[1];
        Bar {
            place,
            span,
            demand,
            lane,
        }
    };
    running.sorted_by_key(|own| own.1[0]).map(bar).collect()
}

/// A constraint with several resources numbers them.
fn titles(model: &Constraints, resources: &[(usize, Resource)]) -> Vec<String> {
    let families = resources.chunk_by(|a, b| a.0 == b.0);
    let titles = families.flat_map(|family| {
        let name = model.constraints[family[0].0].name();
        (0..family.len()).map(move |number| (name.filter(|_| family.len() == 1), name, number))
    });
    let title =
        |(overall, (only, name, number)): (usize, (Option<&str>, Option<&str>, usize))| match (
            only, name,
        ) {
            (Some(name), _) => format!("{name:.40}"),
            (_, Some(name)) => format!("{name:.40} {number}"),
            _ => format!("resource {overall}"),
        };
    titles.enumerate().map(title).collect()
}

/// `None` if no task runs, or too many do.
pub(super) fn picture(model: &Constraints, assignment: &Assignment) -> Option<Picture> {
    let resources = model.program().ok()?.resources(model, assignment)?;
    (resources.iter().map(|own| own.1.len()).sum::<usize>() <= MOST_BARS).then_some(())?;
    let (bands, titles) = (
        resources.iter().map(|own| bars(&own.1)).collect_vec(),
        titles(model, &resources),
    );
    let (first, last) = bands
        .iter()
        .flatten()
        .flat_map(|own| own.span)
        .minmax()
        .into_option()?;
    let margin = LETTER * titles.iter().map(|own| own.chars().count()).max()? as f64 + 0.4;
    let x = |time: i128| margin + WIDTH * (time - first) as f64 / (last - first) as f64;
    let lanes = |band: &[Bar]| band.iter().map(|own| own.lane + 1).max().unwrap_or(1) as f64;
    let bottom: f64 = bands.iter().map(|own| lanes(own) + 0.3).sum();
    let mut picture = Picture::new(margin + WIDTH + 1.0, bottom + 0.7);
    let steps = (0..19).flat_map(|power| [1, 2, 5].map(|own| own * 10_i128.pow(power)));
    let step = steps.into_iter().find(|&own| 12 * own >= last - first)?;
    for time in (first.div_euclid(step)..=last.div_euclid(step))
        .map(|own| own * step)
        .filter(|&own| own >= first)
    {
        picture.add(
            Shape::line([[x(time), 0.0], [x(time), bottom]])
                .stroke(Colour::rgb(210, 214, 220), 0.03),
        );
        picture.add(Shape::label([x(time), bottom + 0.35], 0.4, time));
    }
    let mut top = 0.15;
    for (band, title) in bands.iter().zip(titles) {
        picture.add(Shape::label(
            [margin / 2.0 - 0.1, top + lanes(band) / 2.0],
            0.45,
            title,
        ));
        for &Bar {
            place,
            span,
            demand,
            lane,
        } in band
        {
            let ([left, right], y, colour) = (span.map(x), top + lane as f64, Colour::nth(place));
            picture.add(
                Shape::rectangle([left, y], [right - left, 1.0], 0.08)
                    .fill(colour)
                    .stroke(Colour::PAPER, 0.04),
            );
            let label = if demand > 1 {
                format!("{place} ×{demand}")
            } else {
                place.to_string()
            };
            if LETTER * label.chars().count() as f64 <= right - left {
                picture.add(
                    Shape::label([(left + right) / 2.0, y + 0.5], 0.45, label)
                        .fill(colour.contrasting()),
                );
            }
        }
        top += lanes(band) + 0.3;
    }
    Some(picture)
}
