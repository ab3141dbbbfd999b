//! Shapes, regions and surfaces.

use super::*;

#[test]
fn bad_outlines_are_refused_with_their_cause() {
    assert_refused(Shape::new(&[]), "encloses nothing");
    assert_refused(Shape::new(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]), "encloses nothing");
    assert_refused(Shape::new(&[[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]]), "crosses itself");
    assert_refused(Shape::rectangle([0.0, f32::NAN], [1.0, 1.0]), "NaN");
    assert_refused(Shape::rectangle([0.0, 0.0], [1e30, 1.0]), "limit");
    assert_refused(Shape::rectangle([1.0, 0.0], [0.0, 1.0]), "lower x and y first");
    let cover = [[-1.0, -1.0], [9.0, -1.0], [-1.0, 9.0]];
    assert_refused(rectangle([0.0, 0.0], [1.0, 1.0]).with_hole(&cover), "covers the whole shape");
    assert_refused(Level::from_shapes(&[], &[], &LevelOptions::default()), "no floor");
}

#[test]
fn a_shape_holds_its_edge_and_not_its_holes() {
    let hole = [[1.0, 1.0], [1.0, 2.0], [2.0, 2.0], [2.0, 1.0], [1.0, 1.0]];
    let shape = rectangle([0.0, 0.0], [3.3, 3.3]).with_hole(&hole).unwrap();
    assert!([[0.5, 1.0], [3.3, 3.3], [1.0, 1.5]].iter().all(|&point| shape.contains(point)));
    assert!(![[1.5, 1.5], [3.31, 1.0], [f32::NAN, 1.0], [f32::INFINITY, 1.0]].iter().any(|&at| shape.contains(at)));
}

#[test]
fn options_scale_and_then_move_the_shapes() {
    let mut options = LevelOptions::default();
    (options.unit, options.origin, options.wall_height) = (Some(0.01), [1.0, -1.0], 2.0);
    let floors = [rectangle([0.0, 0.0], [500.0, 70.0])];
    assert_eq!(Level::from_shapes(&floors, &[], &options).unwrap().bounds(), [[1.0, -1.0, 0.0], [6.0, -0.3, 2.0]]);
    options.unit = Some(-1.0);
    assert_refused(Level::from_shapes(&floors, &[], &options), "`unit`");
}

#[test]
fn the_surface_shape_added_last_wins() {
    let mut level = room(&[]);
    level.add_surface("grass", rectangle([0.0, 0.0], [9.0, 9.0]));
    level.add_surface("path", rectangle([0.0, 0.0], [6.0, 6.0]));
    level.add_surface("grass", rectangle([0.0, 0.0], [3.0, 3.0]));
    assert_eq!([1.0, 5.0, 8.0, 9.5].map(|x| level.surface_at([x, x])), [Some(0), Some(1), Some(0), None]);
    assert!(level.region("path").unwrap().contains([1.0, 1.0]));
    level.add_region("path", rectangle([8.0, 8.0], [9.0, 9.0]));
    assert!(!level.region("path").unwrap().contains([1.0, 1.0]));
}

#[test]
fn points_are_uniform_even_where_shapes_overlap() {
    let mut level = room(&[]);
    level.add_region("a", rectangle([0.0, 0.0], [2.0, 1.0]));
    level.regions()[0].point([0.5; 3]);
    level.add_region("a", rectangle([1.0, 0.0], [3.0, 1.0]));
    level.add_region("a", rectangle([4.0, 0.0], [5.0, 1.0]));
    let mut counts = [0_i32; 5];
    for throw in 1..=8000 {
        let dice = [0.819_172_5, 0.671_043_6, 0.549_700_5].map(|stride| (f64::from(throw) * stride).fract() as f32);
        counts[level.regions()[0].point(dice)[0] as usize] += 1;
    }
    assert!(counts.iter().zip([2000, 2000, 2000, 0, 2000]).all(|(a, b)| (a - b).abs() < 40), "{counts:?}");
}

proptest! {
    #![proptest_config(seeded(500))]

    /// Corners on a small grid touch, repeat and line up in every awkward way.
    #[test]
    fn any_outline_is_refused_or_works(
        corners in prop::collection::vec([0..5_u8, 0..5_u8], 0..8),
        dice in [0.0..1.0_f32, 0.0..1.0_f32, 0.0..1.0_f32],
        probe in [-3.0..6.0_f32, -3.0..6.0_f32],
    ) {
        let outline: Vec<_> = corners.iter().map(|corner| corner.map(|step| f32::from(step) * 0.7)).collect();
        let Ok(shape) = Shape::new(&outline) else { return Ok(()) };
        let mut level = Level::from_shapes(std::slice::from_ref(&shape), &[], &LevelOptions::default()).unwrap();
        level.add_region("all", shape.clone());
        let region = &level.regions()[0];
        prop_assert!(shape.contains(region.point(dice)) && shape.contains(region.nearest(probe)));
        let [x, y, _] = level.navigation(0.0).unwrap().slide([probe[0], probe[1], 0.0], [dice[0], -dice[1]]);
        prop_assert!(shape.contains([x, y]));
    }
}
