use super::*;
use crate::io::read::Input;

/// A fresh solver, that has learnt nothing, must refute the opposite of each fact from its step alone.
#[test]
fn every_step_follows_from_the_rules_and_the_facts_that_it_cites() {
    let (engine, control) = (Engine::standard(), Control::for_tests());
    for name in [
        "akari",
        "masyu",
        "hashi",
        "kenken",
        "fillomino",
        "nurikabe",
        "tents",
        "zebra",
    ] {
        let instance = engine.load(Input::example(name), &control).unwrap();
        let (mut logic, selecting) = (
            instance.puzzle.logic().unwrap().unwrap(),
            control.with_selectors(),
        );
        let encoding = logic.encode(&selecting).unwrap();
        let Model::Constraints(model) = &encoding.model else {
            unreachable!()
        };
        let fresh = || Loader::load(&engine, &encoding.model, &selecting).unwrap();
        let mut reasoner = Reasoner::new(
            fresh(),
            model,
            &encoding.selectors,
            model.originals() - encoding.selectors.len(),
        );
        let mut told = logic.givens();
        told.iter().for_each(|&given| reasoner.learn(given));
        let Reply::Solved(solution) = reasoner.solve(&[]).unwrap() else {
            panic!("{name}")
        };
        reasoner.survey(solution).unwrap();
        while let Some(step) = reasoner.next().unwrap() {
            assert!(
                !step.rules.is_empty() && step.grounds.iter().all(|own| told.contains(own)),
                "{name}"
            );
            let selected = step
                .rules
                .iter()
                .map(|&rule| Predicate::equal(encoding.selectors[rule].variable, 1));
            let (cited, mut solver) = (
                selected.chain(step.grounds.iter().copied()).collect_vec(),
                fresh(),
            );
            for &fact in &step.facts {
                let reply = solver
                    .solve(&[&cited[..], &[!fact]].concat(), &mut { u64::MAX })
                    .unwrap();
                assert!(matches!(reply, Reply::Refuted(_)), "{name}");
                reasoner.learn(fact);
                told.push(fact);
            }
        }
        assert!(!reasoner.known.contains(&None), "{name}");
    }
}
