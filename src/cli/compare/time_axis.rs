//! The axis of time in a chart. Backends differ by powers of ten, so the scale does too.

/// The height of a line of a chart, and of its letters.
pub(super) const LINE: f64 = 24.0;
pub(super) const LETTERS: f64 = 12.0;

/// From one power of ten of microseconds to another.
pub(super) struct TimeAxis([i32; 2]);

fn power(seconds: f64) -> f64 {
    (seconds * 1e6).max(2.0).log10()
}

impl TimeAxis {
    pub fn new(seconds: impl Iterator<Item = f64>) -> Self {
        let powers = Vec::from_iter(seconds.map(power));
        // The shortest time still needs a length.
        let least = (powers.iter().copied().reduce(f64::min).unwrap_or(0.0) - 0.3).floor();
        let most = powers.into_iter().fold(least + 1.0, f64::max).ceil();
        TimeAxis([least as i32, most as i32])
    }

    /// How far along the axis a time is, from 0 to 1.
    pub fn share(&self, seconds: f64) -> f64 {
        let [least, most] = self.0.map(f64::from);
        (power(seconds) - least) / (most - least)
    }

    /// The share and the label of each power of ten.
    pub fn marks(&self) -> impl Iterator<Item = (f64, String)> {
        let [least, most] = self.0;
        (least..=most).map(move |power| {
            let (zeros, unit) = match power {
                ..3 => (power, "µs"),
                3..6 => (power - 3, "ms"),
                _ => (power - 6, "s"),
            };
            let share = f64::from(power - least) / f64::from(most - least);
            (share, format!("{} {unit}", 10_f64.powi(zeros)))
        })
    }
}
