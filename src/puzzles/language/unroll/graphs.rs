//! The global constraints on graphs, whose second argument has the edges.

use super::Unroller;
use crate::encode::{Condition, Int, Seed};
use crate::error::Result;
use crate::puzzles::language::syntax::{Expr, Global, mistake};
use crate::show::words::grouped;

fn ones<'m>(xs: &[Int<'m>]) -> Vec<Condition<'m>> {
    xs.iter().map(|x| x.eq(1)).collect()
}

impl<'m> Unroller<'m> {
    /// The two ends of an edge are places in lists of these `lengths`.
    fn edges(&mut self, expr: &Expr, lengths: [usize; 2]) -> Result<Vec<[usize; 2]>> {
        let end = |end: i64, length: usize| {
            let cause = || {
                format!(
                    "an edge ends at {end}, outside a list of {}",
                    grouped(length)
                )
            };
            let place = usize::try_from(end).ok().filter(|&end| end < length);
            place.ok_or_else(|| mistake(expr.at, cause()).with_help("indices begin at 0"))
        };
        let rows = self.rows(expr, 2, "a pair of indices")?;
        rows.iter()
            .map(|row| Ok([end(row[0], lengths[0])?, end(row[1], lengths[1])?]))
            .collect()
    }

    pub(super) fn on_graph(
        &mut self,
        global: Global,
        xs: Vec<Int<'m>>,
        arguments: &[Expr],
    ) -> Result<()> {
        let (model, last) = (self.model, arguments[arguments.len() - 1].at);
        let third = arguments
            .get(2)
            .map_or(Ok(Vec::new()), |own| self.flattened(own))?;
        let constants = || {
            let fixed = third
                .iter()
                .map(|own| Some(own.bounds()).filter(|own| own.start() == own.end()));
            let fixed: Option<Vec<i64>> = fixed.map(|own| Some(*own?.start())).collect();
            fixed.ok_or_else(|| mistake(last, "this argument must not hold variables"))
        };
        let edges = self.edges(
            &arguments[1],
            match global {
                Global::SingleLoop => [u32::MAX as usize; 2],
                Global::Paths => [third.len(); 2],
                Global::Matched => [xs.len(), third.len()],
                _ => [xs.len(); 2],
            },
        )?;
        let (given, wanted, what) = match global {
            Global::SingleLoop | Global::Paths => (edges.len(), xs.len(), "lines needs an edge"),
            Global::RegionSizes => (third.len(), edges.len(), "edges needs a condition"),
            Global::Islands => (third.len(), xs.len(), "vertices needs a size"),
            _ => (0, 0, ""),
        };
        if given != wanted {
            return Err(mistake(
                last,
                format!(
                    "each of the {} {what}, but the list has {}",
                    grouped(wanted),
                    grouped(given)
                ),
            ));
        }
        match global {
            Global::SingleLoop => model.single_loop(ones(&xs).into_iter().zip(edges)),
            Global::Paths => {
                let ends = constants()?.into_iter().enumerate().filter(|own| own.1 > 0);
                model.paths(ones(&xs).into_iter().zip(edges), ends)
            }
            Global::RegionSizes => model.region_sizes(xs, ones(&third).into_iter().zip(edges)),
            Global::Islands => {
                let sizes = constants()?
                    .into_iter()
                    .enumerate()
                    .filter(|own| own.1 >= 0);
                let seeds = sizes.map(|(vertex, size)| Seed {
                    vertex,
                    size: (size > 0).then_some(size as u64),
                });
                model.islands(ones(&xs), edges, seeds)
            }
            Global::Matched => model.matched(ones(&xs), ones(&third), edges),
            _ => model.connected(ones(&xs), edges),
        }
    }
}
