//! Divides the goal's variables into patterns, so that pieces whose goals are near each other are
//! together. Those get in each other's way the most.

use itertools::Itertools;
use rand::seq::SliceRandom;

use super::projection::Projection;
use super::relations::Relations;
use crate::backends::planning::best_first::DEAD_END;
use crate::backends::planning::meter::Meter;
use crate::backends::planning::tuning::{CLUSTERING_TRIES, MOST_CLUSTERED};
use crate::control::Random;
use crate::error::Stop;

pub(super) struct Clusters {
    /// A variable that every operator changes along with another, such as a gap, and its size. Every
    /// pattern gets it too, but pays only for the moves of its own variables.
    pub hub: Option<(u32, u64)>,
    variables: Vec<u32>,
    sizes: Vec<u64>,
    /// For each two, how near the goal of one is to that of the other, if they are places of one kind.
    affinities: Vec<Vec<f64>>,
}

impl Clusters {
    pub fn new(
        goals: &[u32],
        costs: &[u32],
        relations: &mut Relations<'_>,
        meter: &mut Meter<'_>,
    ) -> Result<Self, Stop> {
        let changers = |&own: &u32| relations.changers[own as usize].len();
        let usual = goals
            .iter()
            .map(changers)
            .sorted_unstable()
            .nth(goals.len() / 2)
            .unwrap_or(0);
        let is_hub = |own: &u32| changers(own) == costs.len() && 2 * usual <= costs.len();
        let (hubs, variables): (Vec<u32>, Vec<u32>) = goals.iter().partition(|own| is_hub(own));
        let hub = hubs
            .first()
            .map(|&own| (own, relations.problem.task.sizes[own as usize].into()));
        let (task, mut affinities) = (
            &relations.problem.task,
            vec![vec![0.0; variables.len()]; variables.len()],
        );
        let sizes = Vec::from_iter(
            variables
                .iter()
                .map(|&own| u64::from(task.sizes[own as usize])),
        );
        let units = vec![1; costs.len()];
        for (a, &variable) in variables
            .iter()
            .enumerate()
            .filter(|_| variables.len() <= MOST_CLUSTERED)
        {
            let alone = Projection::new(&[variable], &units, false, relations, meter)?;
            for b in (0..variables.len()).filter(|&b| b != a && sizes[b] == sizes[a]) {
                let homes = relations.goal_values(variables[b]).into_iter();
                let apart = homes
                    .map(|own| alone.distances[own as usize])
                    .min()
                    .unwrap_or(DEAD_END);
                let nearness = f64::from(apart.max(1)).powi(2).recip();
                affinities[a][b] += nearness;
                affinities[b][a] += nearness;
            }
        }
        Ok(Clusters {
            hub,
            variables,
            sizes,
            affinities,
        })
    }

    /// Patterns of at most so many `entries` each: the best of some random ones, after swapping variables
    /// between them while that raises the affinity within them.
    pub fn patterns(
        &self,
        entries: u64,
        random: &mut Random,
        meter: &mut Meter<'_>,
    ) -> Result<Vec<Vec<u32>>, Stop> {
        let (count, mut best) = (self.variables.len(), (f64::MIN, Vec::new()));
        for _ in 0..if count <= MOST_CLUSTERED {
            CLUSTERING_TRIES
        } else {
            1
        } {
            let (mut order, mut groups, mut room) =
                (Vec::from_iter(0..count), Vec::<Vec<usize>>::new(), 0);
            order.shuffle(random);
            for own in order {
                if room < self.sizes[own] {
                    groups.push(Vec::new());
                    room = entries / self.hub.map_or(1, |own| own.1);
                }
                groups
                    .last_mut()
                    .into_iter()
                    .for_each(|last| last.push(own));
                room /= self.sizes[own];
            }
            let within = |group: &[usize]| {
                group
                    .iter()
                    .array_combinations()
                    .map(|[&a, &b]| self.affinities[a][b])
                    .sum::<f64>()
            };
            let mut has_swapped = count <= MOST_CLUSTERED;
            while std::mem::take(&mut has_swapped) {
                meter.spend(30 * count * count)?;
                for [a, b] in (0..groups.len()).array_combinations() {
                    for (i, j) in itertools::iproduct!(0..groups[a].len(), 0..groups[b].len()) {
                        let (x, y) = (groups[a][i], groups[b][j]);
                        let pull = |own: usize, group: usize| {
                            groups[group]
                                .iter()
                                .filter(|&&other| other != x && other != y)
                                .map(|&other| self.affinities[own][other])
                                .sum::<f64>()
                        };
                        let (stay, swap) = (pull(x, a) + pull(y, b), pull(x, b) + pull(y, a));
                        if self.sizes[x] == self.sizes[y] && swap > 1.0001 * stay {
                            (groups[a][i], groups[b][j], has_swapped) = (y, x, true);
                        }
                    }
                }
            }
            let total = groups.iter().map(|own| within(own)).sum();
            if total > best.0 {
                best = (total, groups);
            }
        }
        Ok(best
            .1
            .iter()
            .map(|group| group.iter().map(|&own| self.variables[own]).collect())
            .collect())
    }
}
