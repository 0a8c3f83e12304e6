//! Draws the screen.

use ratatui::Frame;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use ratatui::style::{Color, Modifier, Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use super::Screen;
use crate::cli::play::status::{self, Tone};
use crate::show::words::escaped;
use crate::show::{self, Colour};

const KEYS: &str = "h hint  u undo  s solve  r restart  n new  q quit  arrows+enter or mouse";
const HINT: Colour = Colour::rgb(0xff, 0xd7, 0x00);

impl Screen {
    fn style(&self, style: show::Style) -> Style {
        let colour = |colour: Option<Colour>| match self.palette?.colour(colour?) {
            crossterm::style::Color::Rgb { r, g, b } => Some(Color::Rgb(r, g, b)),
            crossterm::style::Color::AnsiValue(index) => Some(Color::Indexed(index)),
            _ => None,
        };
        let mut painted = if style.bold {
            Style::new().bold()
        } else {
            Style::new()
        };
        (painted.fg, painted.bg) = (colour(style.colour), colour(style.background));
        painted
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>) {
        let page = frame.area().inner(Margin::new(1, 0));
        let wrapped = |text: &str| Paragraph::new(escaped(text)).wrap(Wrap { trim: true });
        let lines =
            |text: &str| text.width().div_ceil(usize::from(page.width.max(1))).min(3) as u16;
        let instructions = self.session.game.instructions();
        let board_rows = u16::try_from(self.board.rows.len()).unwrap_or(u16::MAX);
        let [title, how, window, figures, message, keys] = Layout::vertical([
            Constraint::Length(1),
            Constraint::Length(lines(&instructions) + 1),
            Constraint::Fill(1),
            Constraint::Length(1),
            Constraint::Length(3),
            Constraint::Length(lines(KEYS)),
        ])
        .areas(page);
        // What is said of the game stays close under a small board.
        let spare = window.height.saturating_sub(board_rows.saturating_add(1));
        let raised = |area: Rect| Rect {
            y: area.y - spare,
            ..area
        };
        self.window = Rect {
            height: window.height - spare,
            ..window
        };
        self.scroll_to_fit();
        self.draw_board(frame.buffer_mut());

        let is_cut = self.board.width > page.width.into() || board_rows > self.window.height;
        let note = if is_cut { "   shift+arrows scroll" } else { "" };
        let typed = self
            .typed
            .map(|(number, _)| format!("   {number}…"))
            .unwrap_or_default();
        frame.render_widget(
            Line::from(vec![self.name.bold(), note.into(), typed.into()]),
            title,
        );
        frame.render_widget(wrapped(&instructions), how);
        frame.render_widget(status::figures(&self.session), raised(figures));
        let (text, tone) = status::message(&self.session);
        let style = match (tone, self.palette) {
            (Tone::Plain, _) => Style::new(),
            (_, None) => Style::new().bold(),
            (Tone::Good, _) => Style::new().bold().green(),
            (Tone::Bad, _) => Style::new().bold().red(),
        };
        frame.render_widget(wrapped(&text).style(style), raised(message));
        frame.render_widget(wrapped(KEYS), raised(keys));
    }

    fn scroll_to_fit(&mut self) {
        let shown = [self.window.width, self.window.height].map(usize::from);
        let size = [self.board.width, self.board.rows.len()];
        let cursor = self.board.spots.get(&self.cursor).filter(|_| self.follows);
        for (axis, scroll) in self.scroll.iter_mut().enumerate() {
            if let Some(area) = cursor {
                let least = area[axis].end.saturating_sub(shown[axis]);
                *scroll = least.max(*scroll).min(area[axis].start);
            }
            *scroll = size[axis].saturating_sub(shown[axis]).min(*scroll);
        }
    }

    /// Where on the screen a place of the board is, if it shows.
    fn position(&self, place: [usize; 2]) -> Option<(u16, u16)> {
        let within = |axis: usize, shown: u16| {
            let offset = u16::try_from(place[axis].checked_sub(self.scroll[axis])?).ok()?;
            (offset < shown).then_some(offset)
        };
        let Rect {
            x,
            y,
            width,
            height,
        } = self.window;
        Some((x + within(0, width)?, y + within(1, height)?))
    }

    fn draw_board(&self, buffer: &mut Buffer) {
        let rows = self.board.rows.iter().enumerate().skip(self.scroll[1]);
        for (row, pieces) in rows.take(self.window.height.into()) {
            for piece in pieces {
                let (mut column, mut letters) = (piece.columns.start, piece.text.chars());
                while column < self.scroll[0]
                    && let Some(letter) = letters.next()
                {
                    column += letter.width().unwrap_or(0);
                }
                if let Some((x, y)) = self.position([column, row]) {
                    let room = usize::from(self.window.right() - x);
                    buffer.set_stringn(x, y, letters.as_str(), room, self.style(piece.style));
                }
            }
        }
        if self.session.is_won() {
            return;
        }
        let hint = self.style(show::Style::default().on(HINT).bold());
        let (spots, made) = self.session.hinted().unwrap_or_default();
        for (turn, &spot) in spots.iter().enumerate().skip(made) {
            self.mark(
                buffer,
                spot,
                ["*", "*"],
                hint,
                hint.add_modifier(Modifier::UNDERLINED),
            );
            // In a spot of one row, the number would read as part of what it holds.
            let area = self.board.spots.get(&spot);
            let corner = area.filter(|area| spots.len() > 1 && area[1].len() > 1);
            if let Some((x, y)) = corner.and_then(|a| self.position([a[0].start, a[1].start])) {
                buffer.set_string(x, y, (turn + 1).to_string(), hint);
            }
        }
        let brackets = match spots.get(made) == Some(&self.cursor) {
            true => [">", "<"],
            false => ["[", "]"],
        };
        self.mark(
            buffer,
            self.cursor,
            brackets,
            Style::new().bold(),
            Style::new().reversed(),
        );
    }

    /// Marks a spot at its sides, so that its own colours still show: with `signs` on the last
    /// row where there is room for them, and else all over in the `crowded` style.
    fn mark(
        &self,
        buffer: &mut Buffer,
        spot: usize,
        signs: [&str; 2],
        style: Style,
        crowded: Style,
    ) {
        let Some([columns, rows]) = self.board.spots.get(&spot).filter(|a| !a[0].is_empty()) else {
            return;
        };
        let sides =
            |row| [columns.start, columns.end - 1].map(|column| self.position([column, row]));
        for side in rows.clone().flat_map(sides).flatten() {
            buffer[side].set_style(style);
        }
        let is_free = |side: &(u16, u16)| matches!(buffer[*side].symbol(), " " | "*");
        match sides(rows.end - 1).map(|side| side.filter(is_free)) {
            [Some(left), Some(right)] if left != right => {
                buffer[left].set_symbol(signs[0]);
                buffer[right].set_symbol(signs[1]);
            }
            _ => {
                // A right-aligned number still has room before it.
                if let Some(left) = sides(rows.end - 1)[0].filter(is_free) {
                    buffer[left].set_symbol(if signs[0] == "[" { " " } else { signs[0] });
                }
                let last_row = columns.clone().map(|column| [column, rows.end - 1]);
                for place in last_row.filter_map(|place| self.position(place)) {
                    buffer[place].set_style(style.patch(crowded));
                }
            }
        }
    }
}
