//! No solution modulo 2, by equations that add up to 0 = 1.

use super::{Checked, index};
use crate::control::Control;
use crate::model::Gf2;

pub(super) fn check(system: &Gf2, equations: &[u32], control: &Control) -> Checked {
    let mut is_left = control.filled(false, system.variables)?;
    let (mut is_odd, mut ticker) = (false, control.ticker());
    for &equation in equations {
        let equation = index(equation, system.odd.len(), "equation")?;
        ticker.tick_by(1 + system.equations[equation].len() as u64 / 64)?;
        is_odd ^= system.odd[equation];
        for &variable in &system.equations[equation] {
            is_left[variable as usize] ^= true;
        }
    }
    ensure!(
        !is_left.contains(&true),
        "the sum of the equations still has a variable"
    );
    ensure!(is_odd, "the equations add up to 0 = 0");
    Ok(())
}
