//! GeoJSON, whose features' properties say what is a wall, a region or a surface.

use geojson::{Feature, GeoJson, GeometryValue, JsonValue, Position};
use glam::DVec2;
use walkon_data::{Result, json, names, refuse};

use super::Place;
use super::plan::{Figure, Plan, Role};

pub(super) fn read(text: &str) -> Result<Plan> {
    let features = match json::parse(&json::standardise(text)?)? {
        GeoJson::FeatureCollection(collection) => collection.features,
        GeoJson::Feature(feature) => vec![feature],
        GeoJson::Geometry(geometry) => vec![Feature::from(geometry)],
    };
    let mut plan = Plan::default();
    let mut named_polygons = Vec::new();
    for (number, feature) in (1..).zip(&features) {
        let (place, roles) = (Place::Feature(number), roles(feature));
        let mut figures = Vec::new();
        if let Some(geometry) = &feature.geometry {
            add(&geometry.value, &mut figures).map_err(|error| error.at(place))?;
        }
        for figure in figures {
            plan.items.extend(roles.iter().map(|role| (place, role.clone(), figure.clone())));
            if matches!(figure, Figure::Polygon(_)) && !roles.contains(&Role::Wall) {
                let floors = if roles.is_empty() { &mut plan.items } else { &mut named_polygons };
                floors.push((place, Role::Floor, figure));
            }
        }
    }
    // A region drawn across a wall must not open it, so named polygons are floor only for want of others.
    if plan.items.iter().all(|(_, role, _)| *role != Role::Floor) {
        plan.items.append(&mut named_polygons);
    }
    Ok(plan)
}

fn roles(feature: &Feature) -> Vec<Role> {
    let property = |wanted: &str| {
        let (_, value) = feature.properties_iter().find(|(key, _)| names::folded(key) == wanted)?;
        let text = match value {
            JsonValue::String(text) => names::tidy(text),
            JsonValue::Number(_) | JsonValue::Bool(_) => value.to_string(),
            _ => return None,
        };
        Some(text).filter(|text| !text.is_empty())
    };
    let wall = property("wall").filter(|text| !["false", "no", "0", "0.0"].contains(&names::folded(text).as_str()));
    let region = property("region").or_else(|| property("name"));
    [wall.map(|_| Role::Wall), region.map(Role::Region), property("surface").map(Role::Surface)]
        .into_iter()
        .flatten()
        .collect()
}

fn add(geometry: &GeometryValue, figures: &mut Vec<Figure>) -> Result<()> {
    let line = |positions: &[Position]| corners(positions).map(Figure::Line);
    let point = |position: &Position| line(std::slice::from_ref(position));
    let polygon =
        |rings: &Vec<Vec<Position>>| rings.iter().map(|ring| corners(ring)).collect::<Result<_>>().map(Figure::Polygon);
    let found: Result<Vec<Figure>> = match geometry {
        GeometryValue::Point { coordinates } => Ok(vec![point(coordinates)?]),
        GeometryValue::MultiPoint { coordinates } => coordinates.iter().map(point).collect(),
        GeometryValue::LineString { coordinates } => Ok(vec![line(coordinates)?]),
        GeometryValue::MultiLineString { coordinates } => coordinates.iter().map(|each| line(each)).collect(),
        GeometryValue::Polygon { coordinates } => Ok(vec![polygon(coordinates)?]),
        GeometryValue::MultiPolygon { coordinates } => coordinates.iter().map(polygon).collect(),
        GeometryValue::GeometryCollection { geometries } => {
            return geometries.iter().try_for_each(|part| add(&part.value, figures));
        }
    };
    figures.extend(found?);
    Ok(())
}

fn corners(positions: &[Position]) -> Result<Vec<DVec2>> {
    let corner = |position: &Position| match *position.as_slice() {
        [x, y, ..] => Ok(DVec2::new(x, y)),
        _ => refuse!("a position has fewer than two numbers; write it as [x, y]"),
    };
    positions.iter().map(corner).collect()
}
