//! The refutations that are read whole, and the checker that each goes to.

use super::basis::{Basis, Part};
use super::degrees::Degrees;
use super::tree::Tree;
use super::weights::{self, Invariant, Weights};
use super::{Checked, Flaw, Reader, invariants, sum, tour};
use crate::control::Control;
use crate::model::Model;
use crate::model::task::{Invariants, Parity};

/// A solution of a model, which has been checked, and its cost.
#[derive(Clone, Copy)]
pub(crate) struct Best<'a> {
    pub answer: &'a [u32],
    pub cost: i128,
}

/// Evidence that a model has no solution, or none that is cheaper than the [`Best`].
#[derive(Clone, Debug)]
pub(crate) enum Refutation {
    /// The cost is the least that the domains allow.
    Trivial,
    Weights(Weights),
    Invariant(Invariant),
    Tree(Tree),
    /// Equations.
    Sum(Vec<u32>),
    Basis(Basis),
    /// The vertices of one side.
    Sides(Vec<u32>),
    Cut([u32; 2]),
    DeadEnds(Vec<u32>),
    /// A number for each node of the [`Degrees`], and perhaps two vertices that they keep apart.
    Potentials(Vec<i32>, Option<[u32; 2]>),
    Parities(Invariants),
}

impl Refutation {
    pub fn kind(&self) -> &'static str {
        match self {
            Refutation::Trivial => "trivial",
            Refutation::Weights(_) => "weights",
            Refutation::Invariant(_) => "invariant",
            Refutation::Tree(_) => "tree",
            Refutation::Sum(_) => "sum",
            Refutation::Basis(_) => "basis",
            Refutation::Sides(_) => "sides",
            Refutation::Cut(_) => "cut",
            Refutation::DeadEnds(_) => "dead-ends",
            Refutation::Potentials(..) => "potentials",
            Refutation::Parities(_) => "parities",
        }
    }

    pub fn read(kind: &str, reader: &mut Reader<'_>) -> Checked<Self> {
        Ok(match kind {
            "trivial" => Refutation::Trivial,
            "weights" => Refutation::Weights(reader.pairs("weigh")?),
            "invariant" => Refutation::Invariant(Invariant {
                tight: reader.pairs("weigh")?,
                modulus: reader.expect::<_, 1>("modulus")?[0],
                residues: reader.pairs("residue")?,
            }),
            "tree" => Refutation::Tree(Tree {
                merges: reader.pairs("merge")?,
                weights: reader.pairs("weigh")?,
                remembers: reader.take::<u8>("remember")?.is_some(),
                branches: reader.list("branch")?,
            }),
            "sum" => Refutation::Sum(reader.list("list")?),
            "basis" => Refutation::Basis(read_basis(reader)?),
            "sides" => Refutation::Sides(reader.list("list")?),
            "cut" => Refutation::Cut(reader.expect("apart")?),
            "dead-ends" => Refutation::DeadEnds(reader.list("list")?),
            "potentials" => {
                let potentials = reader.list("list")?;
                let apart = (reader.words() == Some("apart")).then(|| reader.expect("apart"));
                Refutation::Potentials(potentials, apart.transpose()?)
            }
            "parities" => Refutation::Parities(read_invariants(reader)?),
            _ => return Err(Self::misfit(kind)),
        })
    }

    pub fn check(&self, model: &Model, best: Option<Best<'_>>, control: &Control) -> Checked {
        use Refutation::*;
        match (self, model, best) {
            (Trivial, _, Some(Best { cost, .. })) => {
                let is_least = model.trivial_bound() == Some(cost);
                ensure!(is_least, "the domains alone allow a better solution");
                Ok(())
            }
            (Weights(own), Model::ExactCover(cover), _) => weights::check(cover, own, control),
            (Invariant(own), Model::ExactCover(cover), _) => own.check(cover, control),
            (Tree(own), Model::ExactCover(cover), _) => own.check(cover, control),
            (Sum(equations), Model::Gf2(system), _) => sum::check(system, equations, control),
            (Basis(own), Model::Gf2(system), Some(best)) => own.check(system, best.answer, control),
            (Sides(side), Model::Graph(graph), _) => tour::check_sides(graph, side, control),
            (Cut(ends), Model::Graph(graph), _) => tour::check_cut(graph, *ends, control),
            (DeadEnds(ends), Model::Graph(graph), _) => tour::check_dead_ends(graph, ends, control),
            (Potentials(own, apart), Model::Graph(graph), _) => {
                Degrees::new(graph, control)?.check(own, *apart, control)
            }
            (Parities(own), Model::Task(task), _) => invariants::check(task, own, control),
            _ => Err(Self::misfit(self.kind())),
        }
    }

    pub fn misfit(kind: &str) -> Flaw {
        Flaw::False(format!(
            "a refutation by `{kind}` does not fit this model and claim"
        ))
    }
}

fn read_basis(reader: &mut Reader<'_>) -> Checked<Basis> {
    let mut basis = Basis::default();
    while reader.take::<u32>("block")?.is_some() {
        basis.blocks.push(reader.pairs("flips")?);
    }
    while reader.take::<u32>("part")?.is_some() {
        basis.parts.push(Part {
            aside: reader.list("aside")?,
            defining: reader.list("define")?,
            checks: reader.list("check")?,
        });
    }
    Ok(basis)
}

fn read_invariants(reader: &mut Reader<'_>) -> Checked<Invariants> {
    let (permuted, mut parities) = (reader.list("permuted")?, Vec::new());
    while reader.take::<u32>("parity")?.is_some() {
        let counts_inversions = reader.take::<u32>("inversions")?.is_some();
        parities.push(Parity {
            facts: reader.pairs("facts")?,
            counts_inversions,
        });
    }
    Ok(Invariants { permuted, parities })
}
