//! What becomes of a backend's claims and witnesses, true and false.

use std::fs;

use engine::model::{Feature, Kind, Model, Query, Witness};
use engine::{
    Backend, Control, Engine, ErrorKind, Findings, Input, Options, Request, Status, Stop,
};
use serde_json::json;

use crate::Desk;

/// Says that there is no solution, and gives this witness.
struct Asserts(Witness, [Kind; 1]);

impl Backend for Asserts {
    fn name(&self) -> &str {
        "asserts"
    }

    fn models(&self) -> &[Kind] {
        &self.1
    }

    fn features(&self, _: Kind) -> &[Feature] {
        &[
            Feature::Fewest,
            Feature::RepeatedStates,
            Feature::FirstInOrder,
            Feature::Multiplicities,
        ]
    }

    fn solve(
        &self,
        _: &Model,
        _: Query,
        _: &Control,
        findings: &mut Findings<'_>,
    ) -> engine::Result<()> {
        findings.refute(self.0.clone());
        Ok(())
    }
}

#[test]
fn a_false_witness_is_a_fault_in_any_stage_and_through_a_reduction() {
    for (example, kind, witness) in [
        ("queens", Kind::ExactCover, Witness::Uncoverable(0)),
        (
            "queens",
            Kind::ExactCover,
            Witness::weights(vec![(0, 1)], 2),
        ),
        ("fillit", Kind::ExactCover, Witness::Uncoverable(0)),
        ("toggle", Kind::Gf2, Witness::Contradiction(vec![0])),
        ("toggle", Kind::Space, Witness::Reachable(1)),
        ("graph", Kind::Graph, Witness::Disconnected(0, 1)),
        ("graph", Kind::Graph, Witness::DeadEnds(vec![0])),
        (
            "graph",
            Kind::Graph,
            Witness::sides(vec![0, 1, 2], vec![3, 4, 5, 6, 7]),
        ),
        ("graph", Kind::Graph, Witness::NoLoops),
        ("colour-sort", Kind::Space, Witness::Reachable(1)),
    ] {
        let engine = Engine::standard().preferred_backend(Asserts(witness, [kind]));
        let error = engine
            .answer(
                Input::example(example),
                &Request::solve(),
                &Options::default(),
            )
            .unwrap_err();
        assert!(
            error.kind() == ErrorKind::Internal
                && error.cause().contains("witness from asserts is false"),
            "{example}: {error}"
        );
    }
}

#[test]
fn a_false_claim_without_a_witness_gets_no_certificate() {
    for (example, kind) in [
        ("queens", Kind::ExactCover),
        ("toggle", Kind::Gf2),
        ("graph", Kind::Graph),
        ("colour-sort", Kind::Space),
    ] {
        let Desk {
            engine,
            control,
            folder,
        } = Desk::new();
        let engine = engine.preferred_backend(Asserts(Witness::Exhausted, [kind]));
        let instance = engine.load(Input::example(example), &control).unwrap();
        let mut report = engine
            .report(&instance, &Request::solve(), &control)
            .unwrap();
        let error = engine
            .prove(
                &instance,
                &mut report,
                &folder.path().join("proof"),
                &control,
            )
            .unwrap_err();
        assert_eq!(
            (error.kind(), fs::read_dir(folder).unwrap().count()),
            (ErrorKind::Internal, 0)
        );
    }
}

/// Gives the first three variables as the lightest solution.
struct Heavy;

impl Backend for Heavy {
    fn name(&self) -> &str {
        "heavy"
    }

    fn models(&self) -> &[Kind] {
        &[Kind::Gf2]
    }

    fn features(&self, _: Kind) -> &[Feature] {
        &[Feature::Fewest]
    }

    fn solve(
        &self,
        _: &Model,
        _: Query,
        _: &Control,
        findings: &mut Findings<'_>,
    ) -> engine::Result<()> {
        Ok(findings.solution(&[0, 1, 2])?)
    }
}

#[test]
fn a_false_optimum_gets_no_basis() {
    let desk = Desk::new();
    let instance =
        desk.load(&json!({"puzzle": "toggle", "rows": 2, "cols": 2, "pattern": "square"}));
    let engine = desk.engine.preferred_backend(Heavy);
    let mut report = engine
        .report(&instance, &Request::solve(), &desk.control)
        .unwrap();
    let error = engine.prove(
        &instance,
        &mut report,
        &desk.folder.path().join("proof"),
        &desk.control,
    );
    assert!(error.unwrap_err().cause().contains("fewer ones"));
}

#[test]
fn a_witness_of_a_reduced_model_is_told_and_written() {
    let mut desk = Desk::new();
    desk.control = Control::new(&Options::default().backend("bitset"));
    let model = json!({"puzzle": "constraints", "variables": {"x": {"range": [1, 12], "shape": [13]}}, "constraints": ["all_different(x)"]});
    let instance = desk.load(&model);
    let (kind, text) = desk.prove(&instance, "proof").unwrap();
    assert!(
        kind != "clauses" && text.contains("through exact-cover"),
        "{text}"
    );
    assert_eq!(desk.proved(&instance, &text), Some(None));
}

#[test]
fn a_limit_keeps_the_status_and_leaves_no_file() {
    let desk = Desk::new();
    let (instance, path) = (
        desk.load(&json!({"puzzle": "knights-tour", "rows": 3, "cols": 8, "closed": true})),
        desk.folder.path().join("proof"),
    );
    let mut report = desk
        .engine
        .report(&instance, &Request::solve(), &desk.control)
        .unwrap();
    let late = Control::new(&Options::default().time_limit(std::time::Duration::ZERO));
    desk.engine
        .prove(&instance, &mut report, &path, &late)
        .unwrap();
    assert_eq!(
        (report.status, report.stopped, &report.proof),
        (Status::Unsolvable, Some(Stop::TimeLimit), &None)
    );
    assert_eq!(fs::read_dir(&desk.folder).unwrap().count(), 0);
    let other = desk.load(&json!({"puzzle": "queens", "size": 3}));
    assert!(
        desk.engine
            .prove(&other, &mut report, &path, &desk.control)
            .is_err()
    );
}
