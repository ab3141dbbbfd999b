//! Sensing, in two halves: looking, which asks rays, and reading, once they are answered.

use crate::body::{Body, Id, Ray, direction, distance, length, turned, wrapped};
use crate::character::file::{Fact, FanFile, Own, Place};
use crate::world::{Thing, Value, Word, World};

/// Of each kind only the nearest are looked at, so that a dense crowd costs no more than this.
const MOST_IN_SIGHT: usize = 32;

/// A character's senses. Kinds, attributes and labels are positions in `words`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Senses {
    pub(crate) words: Vec<String>,
    pub(crate) sights: Vec<Sight>,
    pub(crate) fan: Option<FanFile>,
    pub(crate) surfaces: Vec<String>,
    pub(crate) goal: Vec<Place>,
    pub(crate) own: Vec<Own>,
    pub(crate) values: Vec<Attribute>,
}

#[derive(Clone, Debug)]
pub(crate) struct Sight {
    pub(crate) name: String,
    pub(crate) kind: usize,
    pub(crate) range: f32,
    pub(crate) least_cosine: f32,
    pub(crate) half_lane: f32,
    pub(crate) nearest: usize,
    pub(crate) facts: Vec<Fact>,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) counts: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    pub(crate) name: usize,
    pub(crate) labels: Vec<usize>,
    pub(crate) is_flag: bool,
}

/// The world as one character meets it.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub(crate) world: &'a World,
    /// The world's word for each of the character's.
    pub(crate) words: &'a [Word],
}

/// One look around.
#[derive(Clone, Debug, Default)]
pub(crate) struct View {
    /// What is in each cone, by sight and then by distance. Reading keeps what no wall hides.
    sightings: Vec<Sighting>,
    /// The fan, then one for each sighting.
    pub(crate) rays: Vec<Ray>,
    /// How far each ray got.
    pub(crate) hits: Vec<f32>,
}

#[derive(Clone, Copy, Debug)]
struct Sighting {
    sight: usize,
    distance: f32,
    id: Id,
}

impl View {
    pub(crate) fn nearest(&self, sight: usize) -> Option<Id> {
        self.sightings.iter().find(|sighting| sighting.sight == sight).map(|sighting| sighting.id)
    }
}

impl Senses {
    /// Finds what is in the cones of `viewer`, which has this `body`, and lists the rays to ask.
    pub(crate) fn look(&self, around: Surroundings, viewer: Id, body: &Body, view: &mut View) {
        view.sightings.clear();
        view.rays.clear();
        if let Some(fan) = self.fan {
            for ray in 0..fan.count {
                let share = if fan.count > 1 { 0.5 - f32::from(ray) / f32::from(fan.count - 1) } else { 0.0 };
                let [x, y] = direction(body.heading + share * fan.degrees.get().to_radians());
                view.rays.push(Ray { from: body.at_height(0.5), direction: [x, y, 0.0], reach: fan.range.get() });
            }
        }
        let facing = direction(body.heading);
        for (at, sight) in self.sights.iter().enumerate() {
            let start = view.sightings.len();
            around.world.near(around.words[sight.kind], body.position, sight.range, |id, thing| {
                let [ahead, left] = turned(body.offset(thing.body.position), facing);
                let distance = distance(body.position, thing.body.position);
                let in_cone = sight.least_cosine <= -1.0 || ahead >= sight.least_cosine * length([ahead, left]);
                if id != viewer && in_cone && left.abs() <= sight.half_lane && distance <= sight.range {
                    view.sightings.push(Sighting { sight: at, distance, id });
                }
            });
            let found = &mut view.sightings[start..];
            let nearer = |a: &Sighting, b: &Sighting| a.distance.total_cmp(&b.distance).then(a.id.cmp(&b.id));
            // A few spares stand in for the nearest if those turn out to be hidden.
            let kept = found.len().min((4 * sight.nearest + 4).max(if sight.counts { MOST_IN_SIGHT } else { 0 }));
            if kept < found.len() {
                found.select_nth_unstable_by(kept, nearer);
            }
            found[..kept].sort_unstable_by(nearer);
            view.sightings.truncate(start + kept);
        }
        let targets = view.sightings.iter().filter_map(|sighting| around.world.get(sighting.id).ok());
        view.rays.extend(targets.map(|target| Ray::of_sight(body, &target.body)));
    }

    /// Writes the senses. `own` has the viewer's attributes, if those are known.
    pub(crate) fn read(
        &self,
        around: Surroundings,
        body: &Body,
        own: Option<&Thing>,
        goal: Option<[f32; 3]>,
        view: &mut View,
        senses: &mut [f32],
    ) {
        let mut slots = senses.iter_mut();
        let mut put = |value: Option<f32>| slots.next().into_iter().for_each(|slot| *slot = value.unwrap_or(f32::NAN));
        let fan = self.fan.map_or(0, |fan| usize::from(fan.count));
        let mut answers = view.rays.iter().zip(&view.hits).skip(fan);
        view.sightings.retain(|_| answers.next().is_some_and(|(ray, hit)| *hit >= ray.reach));
        for (at, sight) in self.sights.iter().enumerate() {
            let seen = view.sightings.iter().filter(|sighting| sighting.sight == at);
            let mut things = seen.clone().filter_map(|sighting| around.world.get(sighting.id).ok());
            for _ in 0..sight.nearest {
                let thing = things.next();
                sight.facts.iter().for_each(|fact| put(thing.map(|thing| fact.of(body, &thing.body))));
                sight
                    .attributes
                    .iter()
                    .for_each(|attribute| put(thing.and_then(|thing| attribute.of(thing, around.words))));
            }
            if sight.counts {
                put(Some(seen.count().min(MOST_IN_SIGHT) as f32));
            }
        }
        view.rays.iter().zip(&view.hits).take(fan).for_each(|(ray, hit)| put(Some(hit.min(ray.reach))));
        if !self.surfaces.is_empty() {
            put(self.surface(around.world, body));
        }
        self.goal.iter().for_each(|place| put(goal.map(|goal| place.of(body, goal))));
        for own in &self.own {
            put(Some(match own {
                Own::Speed => body.speed(),
                Own::Heading => wrapped(body.heading),
                Own::X => body.position[0],
                Own::Y => body.position[1],
                Own::Z => body.position[2],
            }));
        }
        self.values.iter().for_each(|attribute| put(own.and_then(|own| attribute.of(own, around.words))));
    }

    fn surface(&self, world: &World, body: &Body) -> Option<f32> {
        let level = world.level.as_ref()?;
        let name = level.surfaces()[level.surface_at([body.position[0], body.position[1]])?].name();
        self.surfaces.iter().position(|known| known == name).map(|at| at as f32)
    }

    /// Whether `target` is within the widest and longest of the cones.
    pub(crate) fn could_see(&self, viewer: &Body, target: &Body) -> bool {
        let [ahead, left] = viewer.relative(target.position);
        let range = self.sights.iter().map(|sight| sight.range).reduce(f32::max).unwrap_or(20.0);
        let least_cosine = self.sights.iter().map(|sight| sight.least_cosine).reduce(f32::min).unwrap_or(0.0);
        distance(viewer.position, target.position) <= range && ahead >= least_cosine * length([ahead, left]) - 1e-4
    }
}

impl Place {
    fn of(self, viewer: &Body, point: [f32; 3]) -> f32 {
        match self {
            Self::Distance => distance(viewer.position, point),
            Self::Bearing => {
                let [ahead, left] = viewer.relative(point);
                libm::atan2f(left, ahead)
            }
            Self::Ahead => viewer.relative(point)[0],
            Self::Left => viewer.relative(point)[1],
            Self::Above => point[2] - viewer.position[2],
        }
    }
}

impl Fact {
    fn of(self, viewer: &Body, target: &Body) -> f32 {
        let place = match self {
            Self::Distance => Place::Distance,
            Self::Bearing => Place::Bearing,
            Self::Ahead => Place::Ahead,
            Self::Left => Place::Left,
            Self::Above => Place::Above,
            Self::Orientation => return wrapped(target.heading - viewer.heading),
            Self::Speed => return target.speed(),
            Self::Approach => {
                let [x, y] = target.offset(viewer.position);
                return (x * target.velocity[0] + y * target.velocity[1]) / length([x, y]).max(1e-6);
            }
        };
        place.of(viewer, target.position)
    }
}

impl Attribute {
    fn of(&self, thing: &Thing, words: &[Word]) -> Option<f32> {
        match thing.value(words[self.name])? {
            Value::Label(label) => self.labels.iter().position(|&known| words[known] == label).map(|at| at as f32),
            Value::Number(value) if self.is_flag => Some(f32::from(value != 0.0)),
            Value::Number(value) => self.labels.is_empty().then_some(value),
        }
    }
}
