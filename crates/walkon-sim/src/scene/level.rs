//! The level of a scene file.

use walkon::{Error, Folder, Level, LevelOptions, Located, Positive, Result, Shape, Source, Up};

use super::Paint;
use super::file::{LevelFile, ShapeFile, UpFile};

/// For surfaces that give no colour.
const COLOURS: [[u8; 3]; 4] = [[176, 196, 160], [200, 184, 150], [150, 176, 200], [196, 160, 170]];

pub(super) fn compile(folder: &Folder, source: &Source, file: &Located<LevelFile>) -> Result<(Level, Vec<Paint>)> {
    let shape = |shape: &ShapeFile| match *shape {
        ShapeFile::Rectangle([a, b, c, d]) => Shape::rectangle([a.min(c), b.min(d)], [a.max(c), b.max(d)]),
        ShapeFile::Polygon(ref outline) => Shape::new(outline),
    };
    let shapes =
        |list: &[Located<ShapeFile>]| list.iter().map(|one| source.with(one, shape)).collect::<Result<Vec<_>>>();
    let mut options = LevelOptions::default();
    (options.unit, options.origin, options.blocking) =
        (file.unit.map(Positive::get), file.origin, file.blocking.clone());
    options.wall_height = Positive::or(file.wall_height, options.wall_height);
    options.step_height = Positive::or(file.step_height, options.step_height);
    options.up = file.up.map(|up| if matches!(up, UpFile::Y) { Up::Y } else { Up::Z });
    let (floors, walls) = (shapes(&file.floors)?, shapes(&file.walls)?);
    let mut level = match &file.file {
        Some(name) if floors.is_empty() => {
            let mut level = source.with(name, |name| Level::load(folder.path(name), &options))?;
            let [low, high] = level.bounds();
            let height = (high[2] - low[2]).max(options.wall_height);
            source.with(file, |_| {
                walls.into_iter().try_for_each(|wall| level.add_obstacle(wall, low[2], height).map(drop))
            })?;
            level
        }
        None if !floors.is_empty() => source.with(file, |_| Level::from_shapes(&floors, &walls, &options))?,
        _ => source.with(file, |_| Err(Error::invalid("a level has either a file or floors")))?,
    };
    for (name, list) in &file.regions {
        shapes(list)?.into_iter().for_each(|shape| level.add_region(name, shape));
    }
    for (name, surface) in &file.surfaces {
        shapes(&surface.shapes)?.into_iter().for_each(|shape| level.add_surface(name, shape));
    }
    let paint = |(surface, fallback): (&walkon::Region, [u8; 3])| {
        let given = file.surfaces.get(surface.name());
        let colour = given.and_then(|given| given.colour).map_or(fallback, |colour| colour.0);
        Paint { surface: surface.name().to_owned(), colour, stripes: given.is_some_and(|given| given.stripes) }
    };
    let paints = level.surfaces().iter().zip(COLOURS.into_iter().cycle()).map(paint).collect();
    Ok((level, paints))
}
