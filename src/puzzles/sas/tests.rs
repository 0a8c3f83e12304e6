use super::*;

/// Words are lines, and `~` is a space.
const HOUSE: &str = "begin_version 3 end_version begin_metric 1 end_metric 2 \
    begin_variable room -1 2 hall cellar end_variable begin_variable lamp -1 2 lit dark end_variable 0 \
    begin_state 0 1 end_state begin_goal 1 1~0 end_goal 2 \
    begin_operator down 0 1 0~0~0~1 3 end_operator begin_operator switch 0 1 1~0~1~1~-1~0 2 end_operator 0";

fn house(old: &str, new: &str) -> Result<Sas> {
    read(&mut Source::new(
        &HOUSE
            .replacen(old, new, 1)
            .replace(' ', "\n")
            .replace('~', " "),
        1,
    ))
}

#[test]
fn an_effect_happens_only_under_its_conditions() {
    let cost = |task: Result<Sas>, plan: &[&str]| {
        task.unwrap()
            .replay(&Vec::from_iter(plan.iter().map(|own| own.to_string())))
    };
    assert_eq!(cost(house("", ""), &["down", "switch"]), Ok(5));
    assert_eq!(
        cost(house("metric 1", "metric 0"), &["down", "switch"]),
        Ok(2)
    );
    assert!(
        cost(house("", ""), &["switch", "down"])
            .unwrap_err()
            .contains("goal")
    );
    assert!(
        cost(house("", ""), &["down", "down"])
            .unwrap_err()
            .contains("step 2")
    );
}

#[test]
fn a_faulty_file_is_refused_at_its_line() {
    for (old, new, message) in [
        ("version 3", "version 4", "line 2, column 1: only version 3"),
        (
            "lamp -1",
            "lamp 0",
            "line 17, column 1: the task has axioms",
        ),
        ("2 end_operator 0", "2 end_operator 1", "axioms"),
        ("2 end_operator 0", "2", "as if it were cut"),
        ("2 end_operator 0", "2 end_operator 0 0", "after the end"),
        ("1~0 end_goal", "1~2 end_goal", "has 2 values"),
        ("0~0~0~1", "0~7~0~1", "no variable 7"),
        ("0~0~0~1", "1~0~0~1", "expected an effect"),
        ("switch", "down", "same name"),
        (
            "end_metric 2",
            "end_metric 99999999999",
            "expected `begin_variable`",
        ),
    ] {
        let error = house(old, new).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
