//! A game on the screen, and what keys and the mouse do to it.

mod draw;

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};
use ratatui::layout::Rect;

use super::board::{Board, Direction};
use super::session::{Session, Wish};
use crate::cli::paint::Palette;
use crate::error::Result;
use crate::solve::Advice;

/// A solution is played faster the more of it is left, between these pauses.
const PAUSES: [Duration; 2] = [Duration::from_millis(20), Duration::from_millis(450)];
const PAUSE_TIMES_LEFT: Duration = Duration::from_secs(6);
/// A number that may go on, such as 1 among 14 tubes, waits so long for its next digit.
const DIGIT_WAIT: Duration = Duration::from_millis(600);

pub(super) struct Screen {
    name: &'static str,
    pub session: Session,
    palette: Option<Palette>,
    board: Board,
    cursor: usize,
    /// Where the board was last drawn, and the column and row of the board at its top left.
    window: Rect,
    scroll: [usize; 2],
    /// Whether to scroll to the cursor, which stops when the player scrolls.
    follows: bool,
    next_step: Instant,
    /// The number that is being typed, and until when it may go on.
    typed: Option<(usize, Instant)>,
}

impl Screen {
    pub fn new(name: &'static str, session: Session, palette: Option<Palette>) -> Self {
        let mut screen = Screen {
            name,
            session,
            palette,
            board: Board::default(),
            cursor: 0,
            window: Rect::default(),
            scroll: [0; 2],
            follows: true,
            next_step: Instant::now(),
            typed: None,
        };
        screen.refresh();
        screen
    }

    fn refresh(&mut self) {
        self.board = Board::of(&self.session.game.view());
        if let Some(spot) = self.session.hinted_spot() {
            (self.cursor, self.follows) = (spot, true);
        }
        if !self.board.spots.contains_key(&self.cursor) {
            self.cursor = self.board.spots.keys().next().copied().unwrap_or(0);
        }
    }

    /// Whether something will soon happen without the player.
    pub fn is_waiting(&self) -> bool {
        self.session.is_busy() || self.session.wish.is_some() || self.typed.is_some()
    }

    /// Does what happens without the player, and says whether anything did.
    pub fn tick(&mut self, now: Instant) -> Result<bool> {
        let mut has_changed = self.session.collect()?;
        if self.typed.is_some_and(|(_, until)| now >= until) {
            has_changed |= self.end_number();
        }
        if self.session.wish == Some(Wish::Solution)
            && now >= self.next_step
            && let (Some(spot), Some(Advice::Way(way, _))) =
                (self.session.hinted_spot(), &self.session.advice)
        {
            let pause = PAUSE_TIMES_LEFT.div_f64(way.len() as f64);
            self.next_step = now + pause.clamp(PAUSES[0], PAUSES[1]);
            self.session.choose(spot);
            has_changed = true;
        }
        if has_changed {
            self.refresh();
        }
        Ok(has_changed)
    }

    /// Whether the player wants to go on.
    pub fn handle(&mut self, event: &Event) -> bool {
        match *event {
            Event::Key(key) if !key.is_release() => return self.press(key),
            Event::Mouse(mouse) => match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => self.click(mouse.column, mouse.row),
                MouseEventKind::ScrollUp => self.pan(1, false),
                MouseEventKind::ScrollDown => self.pan(1, true),
                MouseEventKind::ScrollLeft => self.pan(0, false),
                MouseEventKind::ScrollRight => self.pan(0, true),
                _ => {}
            },
            _ => {}
        }
        true
    }

    /// Ends a refusal or an animation, and says whether there was an animation.
    fn interrupt(&mut self) -> bool {
        self.session.refusal = None;
        let wish = self.session.wish.take_if(|wish| *wish == Wish::Solution);
        wish.is_some() && self.session.advice.is_some() && !self.session.is_won()
    }

    fn press(&mut self, key: KeyEvent) -> bool {
        let was_playing = self.interrupt();
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
        if let Some(digit) = key.code.as_char().and_then(|mark| mark.to_digit(10)) {
            self.type_digit(digit as usize);
            self.refresh();
            return true;
        }
        // Enter ends a number, and any other key does before its own work.
        let is_spent = self.end_number() && matches!(key.code, KeyCode::Enter | KeyCode::Char(' '))
            || was_playing;
        let arrows = [KeyCode::Left, KeyCode::Right, KeyCode::Up, KeyCode::Down];
        if let Some(arrow) = arrows.iter().position(|&arrow| arrow == key.code) {
            let (axis, is_forward) = (arrow / 2, arrow % 2 == 1);
            match key.modifiers.contains(KeyModifiers::SHIFT) {
                true => self.pan(axis, is_forward),
                false => self.walk(Direction { axis, is_forward }),
            }
            self.board = Board::of(&self.session.game.view());
            return true;
        }
        let letter = match key.code {
            KeyCode::Enter => ' ',
            KeyCode::Backspace => 'u',
            KeyCode::Esc => '\x1b',
            code => code.as_char().unwrap_or_default().to_ascii_lowercase(),
        };
        match letter {
            'c' | 'd' if is_control => return false,
            'q' => return false,
            ' ' | 's' if is_spent => {}
            ' ' => self.session.choose(self.cursor),
            'h' => self.session.ask(Wish::Hint),
            's' => self.session.ask(Wish::Solution),
            'u' => self.session.undo(),
            'r' => self.session.restart(),
            'n' => self.session.deal(),
            '\x1b' => {
                self.session.wish = None;
                self.session.game.put_back();
            }
            _ => {}
        }
        self.refresh();
        true
    }

    fn type_digit(&mut self, digit: usize) {
        let numbers = self.session.game.numbers(self.cursor);
        let longer = self.typed.map(|(begun, _)| 10 * begun + digit);
        let longer = longer.filter(|&longer| numbers.iter().any(|own| own.0 == longer));
        if longer.is_none() {
            self.end_number();
        }
        let number = longer.unwrap_or(digit);
        self.typed = Some((number, Instant::now() + DIGIT_WAIT));
        if number == 0 || !numbers.iter().any(|own| own.0 / 10 == number) {
            self.end_number();
        }
    }

    /// Chooses what the number that is being typed stands for, and says whether there was one.
    fn end_number(&mut self) -> bool {
        let Some((number, _)) = self.typed.take() else {
            return false;
        };
        let mut numbers = self.session.game.numbers(self.cursor).into_iter();
        let spots = numbers.find(|own| own.0 == number).unwrap_or_default().1;
        self.cursor = spots.first().copied().unwrap_or(self.cursor);
        for spot in spots {
            self.session.choose(spot);
            if self.session.refusal.is_some() {
                break;
            }
        }
        true
    }

    fn walk(&mut self, direction: Direction) {
        let next = self.board.neighbour(self.cursor, direction);
        (self.cursor, self.follows) = (next.unwrap_or(self.cursor), true);
    }

    fn pan(&mut self, axis: usize, is_forward: bool) {
        let step = [8, 3][axis] * if is_forward { 1 } else { -1 };
        self.scroll[axis] = self.scroll[axis].saturating_add_signed(step);
        self.follows = false;
    }

    fn click(&mut self, column: u16, row: u16) {
        self.typed = None;
        if self.interrupt() || !self.window.contains((column, row).into()) {
            return;
        }
        let within = [column - self.window.x, row - self.window.y];
        let place = [0, 1].map(|axis| self.scroll[axis] + usize::from(within[axis]));
        if let Some(spot) = self.board.spot_at(place) {
            self.cursor = spot;
            self.session.choose(spot);
            self.refresh();
        }
    }
}
