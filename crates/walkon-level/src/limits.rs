//! Limits on levels. `docs/levels.md` states them.

use walkon_data::{Error, ErrorKind, Result, refuse};

/// The farthest that a coordinate lies from zero. It keeps an area's grid within 30 bits.
pub(crate) const FARTHEST: f64 = 50_000.0;
/// The radius of the widest body.
pub(crate) const WIDEST: f32 = 100.0;

/// Refuses an `amount` past `most`.
pub(crate) fn check(amount: usize, most: usize, what: &str, remedy: &str) -> Result<()> {
    if amount <= most {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Limit, format!("there are more than {most} {what}, which is walkon's limit; {remedy}")))
}

pub(crate) fn check_corners(corners: usize) -> Result<()> {
    check(corners, 1_000_000, "corners", "simplify the outlines")
}

pub(crate) fn check_coordinate(metres: f64) -> Result<()> {
    if !metres.is_finite() {
        refuse!("a coordinate is {metres}; give a finite number");
    }
    if metres.abs() > FARTHEST {
        let message = format!(
            "a coordinate is {:?} m, and walkon's limit is {FARTHEST} m from zero; \
             set `unit` if it is not in metres, or `origin` to bring it closer",
            metres as f32
        );
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}
