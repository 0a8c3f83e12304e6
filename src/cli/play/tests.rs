//! Whole games, on ratatui's test backend.

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use itertools::Itertools;
use ratatui::Terminal;
use ratatui::backend::TestBackend;

use super::{Screen, Session};
use crate::control::{Control, Options};
use crate::io::read::Input;
use crate::solve::Engine;

const LIGHTS: &str = r#"{"puzzle":"toggle","rows":3,"cols":3,"start":"110100000"}"#;
const TUBES: &str = r#"{"puzzle":"colour-sort","tubes":[["A","B"],["B","A"],[]]}"#;
const TOUR: &str = r#"{"puzzle":"knights-tour","rows":3,"cols":4,"start":[0,0]}"#;
const CARDS: &str =
    r#"{"puzzle":"set","features":["f"],"cards":[["ruby"],["jade"],["onyx"],["onyx"]]}"#;

struct Player {
    screen: Screen,
    terminal: Terminal<TestBackend>,
    clock: Instant,
}

impl Player {
    fn sized(model: &str, width: u16, height: u16) -> Self {
        let (engine, control) = (Engine::standard(), Control::for_tests());
        let instance = engine
            .load(Input::bytes("a.json", model), &control)
            .unwrap();
        let session = Session::new(&instance, engine, Options::default()).unwrap();
        Player {
            screen: Screen::new(instance.name(), session, None),
            terminal: Terminal::new(TestBackend::new(width, height)).unwrap(),
            clock: Instant::now(),
        }
    }

    fn of(model: &str) -> Self {
        Self::sized(model, 80, 24)
    }

    /// The screen as it is, whatever the solver is doing.
    fn glance(&mut self) -> String {
        let frame = self.terminal.draw(|frame| self.screen.draw(frame)).unwrap();
        let rows = frame.buffer.content.chunks(frame.area.width.into());
        rows.map(|row| row.iter().map(|cell| cell.symbol()).join(""))
            .join("\n")
    }

    /// The screen once the solver and any animation have ended.
    fn look(&mut self) -> String {
        loop {
            self.clock += Duration::from_secs(1);
            if !self.screen.tick(self.clock).unwrap() && !self.screen.session.is_busy() {
                return self.glance();
            }
            std::thread::yield_now();
        }
    }

    #[track_caller]
    fn sees(&mut self, text: &str) -> &mut Self {
        let screen = self.look();
        assert!(screen.contains(text), "no `{text}` in\n{screen}");
        self
    }

    /// `<`, `>`, `^` and `v` are the arrows.
    fn types(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            self.look();
            let arrows = [KeyCode::Left, KeyCode::Right, KeyCode::Up, KeyCode::Down];
            let code = "<>^v".find(key).map_or(KeyCode::Char(key), |at| arrows[at]);
            assert!(self.screen.handle(&Event::Key(code.into())));
        }
        self
    }

    /// Clicks on the first place that shows `text`.
    fn clicks(&mut self, text: &str) -> &mut Self {
        let screen = self.look();
        let before = &screen[..screen.find(text).unwrap()];
        self.screen.handle(&Event::Mouse(MouseEvent {
            kind: MouseEventKind::Down(MouseButton::Left),
            column: before.rsplit('\n').next().unwrap().chars().count() as u16,
            row: before.matches('\n').count() as u16,
            modifiers: KeyModifiers::NONE,
        }));
        self
    }
}

#[test]
fn the_first_screen_names_the_keys_before_the_solver_has_answered() {
    let mut player = Player::of(LIGHTS);
    let screen = player.glance();
    for text in [
        "target", "Thinking", "h hint", "u undo", "s solve", "n new", "q quit",
    ] {
        assert!(screen.contains(text), "no `{text}` in\n{screen}");
    }
    assert!(!player.screen.handle(&Event::Key(KeyCode::Char('q').into())));
}

#[test]
fn a_detour_is_counted_against_the_fewest() {
    let mut player = Player::of(LIGHTS);
    player.sees("Moves: 0   Fewest still needed: 1");
    player
        .types(">v ")
        .sees("Moves: 1   Fewest still needed: 2");
    player
        .types(" <^ ")
        .sees("Won in 3 moves; the fewest is 1.");
    player.types("u").sees("Moves: 2   Fewest still needed: 1");
    player.types("ru").sees("no move to undo");
}

#[test]
fn hints_from_the_current_position_win_in_the_fewest_moves() {
    let mut player = Player::of(TUBES);
    player.types(">> ").sees("No: tube 3 is empty.");
    player.types("< h").sees("Hint").sees("<");
    player
        .types("  h  h  ")
        .sees("Won in 3 moves, the fewest possible.");
}

#[test]
fn an_illegal_pour_by_mouse_says_why_and_undo_puts_the_tube_back() {
    let mut player = Player::of(TUBES);
    player.clicks("B │").sees("↑").clicks("A │ │   │");
    player.sees("No: tube 2 is full.").types("u");
    assert!(!player.look().contains('↑'));
}

#[test]
fn a_position_that_is_lost_says_so() {
    let mut player = Player::of(TOUR);
    player.types("vv> ").sees("can no longer be won");
    player.types("u^> ").sees("Still needed: 10");
    let tubes = r#"[["C","A","B"],["C","B","B"],["A","C","A"],[]]"#;
    let model = format!(r#"{{"puzzle":"colour-sort","tubes":{tubes}}}"#);
    let lost = (0..3).map(|tube| {
        let mut player = Player::of(&model);
        player
            .sees("Fewest")
            .types(&format!("{} >>> ", ">".repeat(tube)));
        player.look().contains("can no longer be won")
    });
    assert_eq!(lost.collect_vec(), [false, false, true]);
}

#[test]
fn the_solution_plays_every_game_to_its_end_and_a_new_one_follows() {
    for (model, moves) in [(LIGHTS, 1), (TUBES, 3), (TOUR, 11), (CARDS, 2)] {
        let mut player = Player::of(model);
        player.types("s").sees(&format!("Won in {moves} move"));
        player.types("n").sees("Moves: 0").sees("needed");
    }
}

#[test]
fn set_is_won_when_every_set_is_found_in_any_order() {
    let mut player = Player::of(CARDS);
    player
        .clicks(" 3 ─")
        .clicks(" 2 ─")
        .clicks(" 1 ─")
        .sees("No: f is onyx");
    player
        .clicks(" 2 ═")
        .clicks(" 1 ─")
        .clicks(" 0 ─")
        .sees("Still needed: 1");
    player
        .clicks(" 2 ─")
        .clicks(" 1 ─")
        .clicks(" 0 ─")
        .sees("Won in 2 moves.");
}

#[test]
fn a_large_board_scrolls_to_the_cursor_and_a_tiny_terminal_does_no_harm() {
    let start = format!("11{0}1{0}{1}", "0".repeat(18), "0".repeat(361));
    let model = format!(r#"{{"puzzle":"toggle","rows":20,"cols":20,"start":"{start}"}}"#);
    let mut player = Player::sized(&model, 40, 16);
    player.types(&">v".repeat(19)).sees("[").sees("scroll");
    for (width, height) in [(1, 1), (3, 9), (30, 2)] {
        let mut player = Player::sized(TUBES, width, height);
        player.types("h>vs").look();
        assert!(player.screen.session.is_won());
    }
}

#[test]
fn digits_choose_among_14_tubes_that_fit_the_screen_with_their_hint() {
    let mut tubes = vec![vec!["light blue"; 3], vec!["dark green"; 4]];
    tubes.resize(13, Vec::new());
    tubes.push(vec!["light blue"]);
    let mut player =
        Player::of(&serde_json::json!({"puzzle": "colour-sort", "tubes": tubes}).to_string());
    let screen = player.types("h").look();
    assert!(
        !screen.contains("scroll") && screen.contains("Hint") && screen.contains("lig blue"),
        "{screen}"
    );
    for key in "141".chars() {
        player.screen.handle(&Event::Key(KeyCode::Char(key).into()));
    }
    player.sees("Won in 1 move");
}

#[test]
fn a_sudoku_is_filled_by_typing_digits() {
    let mut player = Player::of(r#"{"puzzle":"sudoku","grid":".234341221434.21"}"#);
    player.types("2").sees("row 1 has the clue 2 twice");
    player.types("u1vvv>3").sees("Won in 2 moves");
}
