//! What the builder makes of an author's closures.

use super::*;

fn space<'e, T>(encoding: &'e Encoding<'_, T>) -> &'e Space {
    match &encoding.model {
        Model::Space(space) => space,
        _ => unreachable!(),
    }
}

#[test]
fn decoding_gives_the_authors_moves_up_to_an_impossible_step() -> Result<()> {
    let expand = |&n: &u32, moves: &mut Moves<'_, u32, char>| {
        moves.add('*', n * 2);
        moves.add_with('+', |n| *n += 1);
    };
    let encoding = States::new(3, |&n| n == 14, expand).decode(String::from_iter)?;
    assert_eq!((encoding.decode)(&[3, 6, 7, 14]), "*+*");
    assert_eq!((encoding.decode)(&[3, 6, 13, 14]), "*");
    assert_eq!((encoding.decode)(&[1, 2]), "*");
    Ok(())
}

#[test]
fn the_cheapest_of_two_moves_between_the_same_states_is_decoded() -> Result<()> {
    let mut states = States::new(
        0_u8,
        |&n| n == 2,
        |&n, moves| {
            [5, 2, 3]
                .into_iter()
                .for_each(|cost| moves.add(cost, n + 1))
        },
    );
    states.costs(|&cost| cost);
    let encoding = states.decode(|costs| costs)?;
    assert_eq!((encoding.decode)(&[0, 1, 2]), [2, 2]);
    assert_eq!(encoding.model.cost(&[0, 1, 2]), Some(4));
    Ok(())
}

#[test]
fn a_slice_keeps_its_length_whatever_its_padding() -> Result<()> {
    for len in 0..7 {
        let start = Vec::from_iter(1..=len);
        let expand = |_: &[u8], moves: &mut Moves<'_, [u8], ()>| {
            moves.add_with((), |next| next.reverse());
        };
        let encoding = States::of_slices(&start, |_| true, expand).decode_goal(<[u8]>::to_vec)?;
        let mut path = space(&encoding).start().to_vec();
        assert_eq!(path.len(), start.len().div_ceil(4).max(1));
        assert_eq!((encoding.decode)(&path), start);
        space(&encoding).expand(space(&encoding).start(), &mut path);
        assert_eq!((encoding.decode)(&path), Vec::from_iter((1..=len).rev()));
    }
    Ok(())
}

#[test]
fn only_the_bounded_moves_that_are_due_are_built() -> Result<()> {
    let expand = |_: &u32, moves: &mut Moves<'_, u32, ()>| {
        for bound in [5, 1, u32::MAX, 3] {
            moves.add_bounded((), bound, |next| *next = bound);
        }
        moves.add((), 40);
    };
    let mut states = States::new(0, |_| false, expand);
    states.lower_bound(|&n| n);
    let encoding = states.decode(|_| ())?;
    for (due, built, later) in [
        (0..=0, vec![40], Some(1)),
        (2..=3, vec![3, 40], Some(5)),
        (0..=5, vec![5, 1, 3, 40], Some(u32::MAX)),
        (6..=u32::MAX, vec![u32::MAX, 40], None),
    ] {
        let mut successors = Successors::default();
        let left = space(&encoding).expand_partly(&[0], due, &mut successors);
        assert_eq!((left, &successors.states), (later, &built));
        assert_eq!(successors.bounds, built);
    }
    let mut all = Vec::new();
    space(&encoding).expand(&[0], &mut all);
    assert_eq!(all, [5, 1, u32::MAX, 3, 40]);
    Ok(())
}

#[test]
fn a_guess_and_a_count_reach_the_model_and_have_defaults() -> Result<()> {
    let tree = || States::<_, ()>::tree(7u32, |_| false, |_, _| {});
    let mut hinted = tree();
    hinted.guess(|&n, bound| n * bound);
    hinted.count_goals(|&n| Some(Count::binomial(n.into(), 2)));
    for (states, guess, count) in [(tree(), 3, None), (hinted, 21, Some(21.into()))] {
        let encoding = states.decode(|_| ())?;
        assert_eq!(space(&encoding).guess(&[7], 3), guess);
        assert_eq!(space(&encoding).count_goals(&[7]), count);
    }
    Ok(())
}
