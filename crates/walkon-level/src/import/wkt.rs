//! Well-known text: one or more polygons, whose union is the floor.

use glam::DVec2;
use walkon_data::{Error, Result, limits, refuse};
use wkt::Wkt;
use wkt::types::Polygon;

use super::Place;
use super::plan::{Figure, Plan, Role};

const EXAMPLE: &str = "write it as POLYGON ((0 0, 4 0, 4 3, 0 0))";

pub(super) fn read(text: &str) -> Result<Plan> {
    let mut plan = Plan::default();
    // The wkt crate reads one geometry and ignores what follows, so they are told apart here.
    let (mut geometry, mut place, mut depth) = (String::new(), Place::Line(1), 0_usize);
    for (line, text) in (1..).zip(text.lines()) {
        for character in text.split('#').next().unwrap_or_default().chars().chain([' ']) {
            if geometry.is_empty() {
                if character.is_whitespace() || matches!(character, ',' | ';' | '"' | '\'') {
                    continue;
                }
                place = Place::Line(line);
            }
            geometry.push(character.to_ascii_uppercase());
            depth = (depth + usize::from(character == '(')).saturating_sub(usize::from(character == ')'));
            limits::NESTING.check(depth).map_err(|error| error.at(place))?;
            if depth == 0 && (character == ')' || geometry.ends_with("EMPTY")) {
                parse(&geometry).and_then(|found| add(&found, place, &mut plan)).map_err(|error| error.at(place))?;
                geometry.clear();
            } else if character == ';' && geometry.starts_with("SRID=") {
                geometry.clear();
            }
        }
    }
    if !geometry.is_empty() {
        return Err(Error::invalid(format!("what starts here is not a whole geometry; {EXAMPLE}")).at(place));
    }
    Ok(plan)
}

fn parse(geometry: &str) -> Result<Wkt<f64>> {
    geometry.parse().map_err(|cause| Error::invalid(format!("this is not valid WKT: {cause}; {EXAMPLE}")))
}

fn add(geometry: &Wkt<f64>, place: Place, plan: &mut Plan) -> Result<()> {
    let polygons: &[Polygon<f64>] = match geometry {
        Wkt::Polygon(polygon) => std::slice::from_ref(polygon),
        Wkt::MultiPolygon(polygons) => polygons.polygons(),
        Wkt::GeometryCollection(all) => return all.geometries().iter().try_for_each(|part| add(part, place, plan)),
        _ => refuse!("a point or a line is no floor; {EXAMPLE}"),
    };
    for polygon in polygons.iter().filter(|polygon| !polygon.rings().is_empty()) {
        let rings = polygon.rings().iter().map(|ring| ring.coords().iter().map(|at| DVec2::new(at.x, at.y)).collect());
        plan.items.push((place, Role::Floor, Figure::Polygon(rings.collect())));
    }
    Ok(())
}
