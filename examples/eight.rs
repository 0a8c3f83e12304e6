//! The 8-puzzle, as a search: `cargo run --example eight -- solve --example eight`.

use engine::encode::{Encoding, States};
use engine::{Control, Engine, Puzzle, Result};

/// Slide tiles into the gap until they are in order, in the fewest moves.
#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
struct Eight {
    /// The tiles of a 3 × 3 board, row by row, with 0 for the gap.
    tiles: [u8; 9],
}

const GOAL: [u8; 9] = [1, 2, 3, 4, 5, 6, 7, 8, 0];

impl Puzzle for Eight {
    const NAME: &str = "eight";
    const EXAMPLE: &str = r#"{"tiles": [8, 6, 7, 2, 5, 4, 3, 0, 1]}"#;
    type Solution = Vec<u8>;

    fn encode<'a>(&'a self, _: &'a Control) -> Result<Encoding<'a, Vec<u8>>> {
        let distance = |a: usize, b: usize| (a / 3).abs_diff(b / 3) + (a % 3).abs_diff(b % 3);
        let is_goal = |tiles: &[u8; 9]| *tiles == GOAL;
        let mut states = States::new(self.tiles, is_goal, move |tiles, moves| {
            let gap = tiles.iter().position(|&tile| tile == 0).unwrap_or(0);
            for from in (0..9).filter(|&from| distance(from, gap) == 1) {
                let mut next = *tiles;
                next.swap(from, gap);
                moves.add(tiles[from], next);
            }
        });
        states.lower_bound(move |tiles| {
            let home = |at: usize| usize::from(tiles[at]).checked_sub(1).unwrap_or(at);
            (0..9).map(|at| distance(at, home(at)) as u32).sum()
        });
        states.decode(|slid| slid)
    }

    fn check(&self, slid: &Vec<u8>) -> Result<(), String> {
        let mut tiles = self.tiles;
        for &tile in slid {
            match [tile, 0].map(|wanted| tiles.iter().position(|&t| t == wanted)) {
                [Some(a), Some(b)] if a.abs_diff(b) == 3 => tiles.swap(a, b),
                [Some(a), Some(b)] if a.abs_diff(b) == 1 && a / 3 == b / 3 => tiles.swap(a, b),
                _ => return Err(format!("{tile} is not beside the gap")),
            }
        }
        (tiles == GOAL).then_some(()).ok_or("not in order".into())
    }
}

fn main() -> std::process::ExitCode {
    engine::cli::run(Engine::standard().puzzle::<Eight>())
}

#[test]
fn the_hardest_board_takes_31_moves() {
    let agreed = engine::testing::verify_example::<Eight>();
    assert_eq!(agreed.objective, Some(31));
}
