//! Says how a level was read, and measures it: `survey FILE [unit=M] [blocking=LAYER] [step=M] [radius=M] [scen=FILE]`.
//!
//! Timings go to standard error.

use std::error::Error;
use std::time::Instant;

use walkon_level::{Level, LevelOptions, Navigation, Point};

fn main() -> std::process::ExitCode {
    survey().map_or_else(
        |error| {
            eprintln!("{error}");
            2.into()
        },
        |()| 0.into(),
    )
}

fn survey() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let option = |name: &str| arguments.iter().find_map(|argument| argument.strip_prefix(name)?.strip_prefix('='));
    let mut options = LevelOptions::default();
    options.unit = option("unit").map(str::parse).transpose()?;
    options.step_height = option("step").map_or(Ok(options.step_height), str::parse)?;
    options.blocking.extend(option("blocking").map(str::to_owned));
    let (path, radius) = (arguments.first().ok_or("name a level")?, option("radius").unwrap_or("0.3").parse()?);

    let level = timed("load", 1, |_| Level::load(path, &options)).remove(0)?;
    let names: Vec<_> = level.regions().iter().chain(level.surfaces()).map(|region| region.name()).collect();
    println!("{:?}, {} floor triangles, {names:?}", level.bounds(), level.floor_triangles().len());
    let navigation = timed("mesh", 1, |_| level.navigation(radius)).remove(0)?;
    println!("{navigation:?}");
    match option("scen") {
        Some(queries) => compare(&navigation, &std::fs::read_to_string(queries)?),
        None => wander(&level, &navigation),
    }
    Ok(())
}

fn timed<T>(name: &str, count: usize, work: impl FnMut(usize) -> T) -> Vec<T> {
    let start = Instant::now();
    let results = (0..count).map(work).collect();
    eprintln!("{name}: {:.2?}", start.elapsed() / count.max(1) as u32);
    results
}

fn length(from: Point, path: &[Point]) -> f32 {
    std::iter::once(&from).chain(path).zip(path).map(|(a, b)| (a[0] - b[0]).hypot(a[1] - b[1])).sum()
}

/// Sets paths beside the shortest ones on the grid, which a Moving AI scenario lists.
fn compare(navigation: &Navigation, scenario: &str) {
    let queries: Vec<(Point, Point, f32)> = scenario
        .lines()
        .filter_map(|line| match line.split('\t').filter_map(|cell| cell.parse().ok()).collect::<Vec<f32>>()[..] {
            [.., x, y, to_x, to_y, steps] if steps > 0.0 => {
                Some(([x + 0.5, y + 0.5, 0.0], [to_x + 0.5, to_y + 0.5, 0.0], steps))
            }
            _ => None,
        })
        .collect();
    let paths = timed("path", queries.len(), |query| navigation.path(queries[query].0, queries[query].1));
    let ratios =
        queries.iter().zip(&paths).filter_map(|((from, _, steps), path)| Some(length(*from, path.as_ref()?) / steps));
    let mut ratios: Vec<f32> = ratios.collect();
    ratios.sort_by(f32::total_cmp);
    let mean = ratios.iter().sum::<f32>() / ratios.len() as f32;
    println!(
        "{} of {} found; length over the grid's {:.4?} to {:.4?}, mean {mean:.4}",
        ratios.len(),
        queries.len(),
        ratios.first(),
        ratios.last()
    );
}

/// Finds paths between points spread over the level, and walks along them.
fn wander(level: &Level, navigation: &Navigation) {
    let [low, high] = level.bounds();
    let spread = |number: usize| {
        let dice = [0.819_172_5, 0.671_043_6, 0.549_700_5].map(|stride| (number as f64 * stride).fract() as f32);
        navigation.nearest([0, 1, 2].map(|axis| low[axis] + dice[axis] * (high[axis] - low[axis])), f32::INFINITY)
    };
    let points: Vec<Point> = (0..1000).filter_map(spread).collect();
    let point = |number: usize| points[number % points.len()];
    let heading = |number: usize| <[f32; 2]>::from(libm::sincosf(number as f32));
    timed("slide", 100_000, |n| navigation.slide(point(n), heading(n).map(|part| part * 0.05)));
    timed("ray", 100_000, |n| {
        level.ray([point(n)[0], point(n)[1], point(n)[2] + 1.0], [heading(n)[0], heading(n)[1], 0.0], 30.0)
    });
    let paths = timed("path", 1000, |n| navigation.path(point(n), point(7 * n + 1)));

    let (mut found, mut climbing, mut walked) = (0, 0, 0);
    for (from, path) in paths.iter().enumerate().filter_map(|(n, path)| Some((point(n), path.as_ref()?))) {
        let end = path.iter().fold(from, |mut at, corner| {
            for steps_left in (1..=20_u8).rev() {
                at = navigation.slide(at, [0, 1].map(|axis| (corner[axis] - at[axis]) / f32::from(steps_left)));
            }
            at
        });
        let goal = path[path.len() - 1];
        found += 1;
        climbing += usize::from((goal[2] - from[2]).abs() > 2.0);
        walked += usize::from((0..3).all(|axis| (end[axis] - goal[axis]).abs() < 0.05));
    }
    println!(
        "{found} of 1000 pairs have a path, {climbing} change height by over 2 m, and {walked} were walked to the end"
    );
}
