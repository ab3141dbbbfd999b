//! Playing as the demonstrator did: with their variety, their slips and their way of holding keys.

use walkon_data::{Branch, Result, refuse};
use walkon_math::Random;

use crate::format::{HOLD_LENGTHS, Habit, MannerFile, Stick, check_numbers, find_option};
use crate::history::Presses;
use crate::policy::log_sum_exp;

#[derive(Clone, Debug)]
pub(crate) enum Manner {
    Keys(Vec<Habit>),
    Stick(Stick),
}

impl Manner {
    pub(crate) fn compile(file: &MannerFile, branch: &Branch) -> Result<Self> {
        match (file, branch.option_count()) {
            (MannerFile::Stick(stick), 0) => {
                check_numbers([stick.noise])?;
                if !(0.0..=1.0).contains(&stick.hold) || !(0.0..=1.0).contains(&stick.follow) || stick.noise < 0.0 {
                    refuse!("\"hold\" and \"follow\" run from 0 to 1, and \"noise\" is not negative");
                }
                Ok(Self::Stick(*stick))
            }
            (MannerFile::Keys(given), count @ 1..) => {
                let mut habits = vec![
                    Habit {
                        sharpness: 1.0,
                        bias: 0.0,
                        heed: 1.0,
                        slip: 0.0,
                        cling: 0.0,
                        hold: [0.0; HOLD_LENGTHS]
                    };
                    count
                ];
                for (label, habit) in given {
                    check_numbers(habit.hold.into_iter().chain([
                        habit.sharpness,
                        habit.bias,
                        habit.heed,
                        habit.cling,
                    ]))?;
                    if !(0.0..=1.0).contains(&habit.slip) || habit.cling < 0.0 {
                        refuse!("\"slip\" runs from 0 to 1, and \"cling\" is not negative");
                    }
                    habits[find_option(branch, label)?] = *habit;
                }
                Ok(Self::Keys(habits))
            }
            _ => refuse!("a choice has \"keys\" and an analogue action has \"stick\""),
        }
    }
}

/// Which of the told-apart lengths of holding `held` frames falls in.
pub(crate) fn hold_length(held: u32) -> usize {
    (held.clamp(1, 1 << (HOLD_LENGTHS - 1)).next_power_of_two().trailing_zeros() as usize).min(HOLD_LENGTHS - 1)
}

/// What the skill's intention says for an option: the log of its chance, which slips and holding put a floor under.
pub(crate) fn intention(score: f32, log_total: f32, floor: f32) -> f32 {
    libm::logf(libm::expf(score - log_total) + floor + 1e-12)
}

/// Draws an allowed option. `room` holds one number for each option.
pub(crate) fn draw_option(
    habits: &[Habit],
    scores: &[f32],
    forbidden: &[bool],
    presses: &Presses,
    random: &mut Random,
    room: &mut [f32],
) -> Option<usize> {
    let urges = &mut room[..scores.len()];
    urges.iter_mut().zip(scores.iter().zip(habits)).for_each(|(urge, (score, habit))| *urge = score * habit.sharpness);
    let log_total = log_sum_exp(urges);
    for (option, (urge, habit)) in urges.iter_mut().zip(habits).enumerate() {
        let is_held = presses.runs[0] == Some(option as f32);
        let (cling, hold) = if is_held { (habit.cling, habit.hold[hold_length(presses.held)]) } else { (0.0, 0.0) };
        *urge = match forbidden[option] {
            true => f32::NEG_INFINITY,
            false => habit.bias + habit.heed * intention(*urge, log_total, habit.slip + cling) + hold,
        };
    }
    let log_total = log_sum_exp(urges);
    urges.iter_mut().for_each(|urge| *urge = libm::expf(*urge - log_total));
    random.pick(urges)
}

/// Moves a stick from where it was toward `intended`.
pub(crate) fn draw_value(stick: &Stick, intended: f32, presses: &Presses, random: &mut Random) -> f32 {
    match presses.runs[0] {
        Some(last) if random.uniform() < stick.hold => last,
        Some(last) => last + stick.follow * (intended - last) + stick.noise * random.normal(),
        None => intended,
    }
}
