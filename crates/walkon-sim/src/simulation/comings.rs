//! Things entering, starting again and leaving.

use walkon::{Body, Id, Result, Shape};

use super::physics::Capsule;
use super::{Attempt, MOST_THINGS, Simulation, Thing};
use crate::scene::Place;
use crate::scene::file::Then;

/// This many places in a region are tried for room in one step.
const TRIES: usize = 12;
/// Room is checked against this many of the things placed in the same step. Pushing parts the rest.
const RECENT: usize = 256;
/// Arrivals that find no room stop queueing at this many.
const LONGEST_QUEUE: u32 = 8;

impl Simulation {
    /// Lets in those that are due, where there is room.
    pub(super) fn admit(&mut self) -> Result<()> {
        for group in 0..self.scene.groups.len() {
            let (now, (waiting, due)) = (self.seconds(), &mut self.state.queues[group]);
            if let Some([least, most]) = self.scene.groups[group].every.filter(|_| now >= *due) {
                *waiting += u32::from(*waiting < LONGEST_QUEUE);
                *due = now + f64::from(least + (most - least) * self.state.random.uniform());
            }
            // Those that are queued by the entering of others wait for the next step.
            for _ in 0..self.state.queues[group].0 {
                let Some((body, goal)) = self.find_start(group, None)? else { break };
                self.state.queues[group].0 = self.state.queues[group].0.saturating_sub(1);
                self.enter(group, body, goal)?;
            }
        }
        Ok(())
    }

    pub(super) fn reset(&mut self, group: usize) -> Result<()> {
        let members: Vec<_> =
            self.state.things.iter().flatten().filter(|thing| thing.group == group).map(|thing| thing.id).collect();
        self.state.queues[group].0 = self.scene.groups[group].count;
        members.into_iter().try_for_each(|id| self.remove(id))
    }

    /// A point of a place. In a region it is on the floor for a body of this radius, or `None`.
    fn draw(&mut self, place: &Place, radius: f32) -> Result<Option<[f32; 3]>> {
        let name = match place {
            Place::Point(point) => return Ok(Some(*point)),
            Place::Region(name) => name,
        };
        let (level, dice) = (self.scene.level(), [(); 3].map(|()| self.state.random.uniform()));
        let (Some([x, y]), [low, high]) = (level.region(name).map(|region| region.point(dice)), level.bounds()) else {
            return Ok(None);
        };
        let found =
            self.population.navigation(radius)?.and_then(|mesh| mesh.nearest([x, y, low[2]], 1.0 + high[2] - low[2]));
        Ok(found.filter(|found| (found[0] - x).abs().max((found[1] - y).abs()) <= radius + 0.3))
    }

    /// A point of a place, and if possible so deep in its region that whoever arrives is inside.
    pub(super) fn draw_goal(&mut self, place: &Place, radius: f32) -> Result<Option<[f32; 3]>> {
        let Place::Region(name) = place else { return self.draw(place, radius) };
        let (parts, depth, mut goal) = (self.scene.parts.clone(), radius.max(0.3) + 0.05, None);
        for _ in 0..8 * TRIES {
            let Some(point @ [x, y, _]) = self.draw(place, radius)? else { continue };
            let around = [[x - depth, y], [x + depth, y], [x, y - depth], [x, y + depth]];
            if parts.level.region(name).is_some_and(|region| around.into_iter().all(|point| region.contains(point))) {
                return Ok(Some(point));
            }
            goal = Some(point);
        }
        Ok(goal)
    }

    fn group_goal(&mut self, group: usize, radius: f32) -> Result<Option<[f32; 3]>> {
        self.scene.groups[group].goal.clone().map_or(Ok(None), |place| self.draw_goal(&place, radius))
    }

    /// A free place to start, and a goal. The body of `own` is in nobody's way.
    fn find_start(&mut self, group: usize, own: Option<Id>) -> Result<Option<(Body, Option<[f32; 3]>)>> {
        let crate::scene::Group { kind, at, heading, character, .. } = self.scene.groups[group].clone();
        let (size, solid) = (self.scene.parts.kinds[kind].size, self.scene.parts.kinds[kind].solid);
        let is_fixed = matches!(at, Place::Point(_));
        for _ in 0..if is_fixed { 1 } else { TRIES } {
            let Some(position) = self.draw(&at, 0.5 * size[1])? else { continue };
            let goal = self.group_goal(group, 0.5 * size[1])?;
            let facing = goal.map_or(0.0, |goal| libm::atan2f(goal[1] - position[1], goal[0] - position[0]));
            let body = self.scene.parts.kinds[kind].body(position, heading.unwrap_or(facing));
            // An object stands exactly where the scene says, even on a table.
            if !solid || is_fixed && character.is_none() || self.has_room(&body, size, own) {
                return Ok(Some((body, goal)));
            }
        }
        Ok(None)
    }

    fn has_room(&self, body: &Body, size: [f32; 3], own: Option<Id>) -> bool {
        let (capsule, mut is_free) = (Capsule::new(body, size), true);
        let mut check = |other: &Thing| {
            is_free &= Some(other.id) == own || !self.kind_of(other).solid || capsule.gap(&self.capsule(other)).0 > 0.05
        };
        (0..self.scene.parts.kinds.len()).for_each(|kind| self.around(kind, body.position, size[0], 0.05, &mut check));
        self.placed.iter().rev().take(RECENT).filter_map(|&id| self.thing(id)).for_each(check);
        is_free
    }

    /// One of a group, as an effect asks: at `here`, or else at the group's place once there is room.
    pub(super) fn spawn(&mut self, group: usize, here: Option<Body>) -> Result<()> {
        let Some(here) = here else {
            self.state.queues[group].0 = (self.state.queues[group].0 + 1).min(MOST_THINGS as u32);
            return Ok(());
        };
        let body = self.scene.parts.kinds[self.scene.groups[group].kind].body(here.position, here.heading);
        let goal = self.group_goal(group, body.radius)?;
        self.enter(group, body, goal)
    }

    fn enter(&mut self, group: usize, body: Body, goal: Option<[f32; 3]>) -> Result<()> {
        let (parts, declared) = (self.scene.parts.clone(), &self.scene.groups[group]);
        let Some((name, kind)) = parts.kinds.get_index(declared.kind) else { return Ok(()) };
        let id = match &declared.character {
            Some(character) => self.population.add_agent(character, body)?,
            None => self.population.add_object(name, body)?,
        };
        if id.index() >= MOST_THINGS {
            return Err(walkon::Error::new(
                walkon::ErrorKind::Limit,
                format!("the group {:?} takes the scene past {MOST_THINGS} things", declared.name),
            ));
        }
        if let Some(offer) = kind.offers.first() {
            self.population.set_label(id, "offers", &offer.verb)?;
        }
        self.state.entered += 1;
        let thing = Thing {
            id,
            number: self.state.entered,
            group,
            body,
            before: body.position,
            attributes: vec![None; parts.attributes.len()],
            held: vec![false; parts.rules.len()],
            carries: None,
            is_carried: false,
            began: 0.0,
            stood: 0.0,
            happened: Vec::new(),
            is_ending: false,
            rests_until: None,
            obstacle: None,
        };
        self.state.things.resize(self.state.things.len().max(id.index() + 1), None);
        self.state.things[id.index()] = Some(thing);
        self.set_out(id, body, goal)
    }

    /// Begins an attempt with a thing's starting attributes and its group's effects.
    fn set_out(&mut self, id: Id, body: Body, goal: Option<[f32; 3]>) -> Result<()> {
        let (parts, now) = (self.scene.parts.clone(), self.seconds());
        let Some(thing) = self.thing_mut(id) else { return Ok(()) };
        (thing.body, thing.before) = (body, body.position);
        thing.held.fill(false);
        thing.attributes.fill(None);
        thing.begin(now);
        let group = thing.group;
        let group = self.scene.groups[group].clone();
        self.place(id, body.position, body.heading)?;
        self.placed.push(id);
        parts.kinds[group.kind]
            .start
            .iter()
            .try_for_each(|&(attribute, value)| self.set_attribute(id, attribute, value))?;
        if group.character.is_some() {
            self.population.set_goal(id, goal)?;
            self.population.set_value(id, "carrying", 0.0)?;
        }
        // A thing that enters only queues what it spawns, so that no chain of them is endless.
        self.apply(&group.effects, id, None, false)
    }

    /// Moves a thing at once, with its obstacle if it blocks.
    pub(super) fn place(&mut self, id: Id, position: [f32; 3], heading: f32) -> Result<()> {
        let Some(thing) = self.thing_mut(id) else { return Ok(()) };
        (thing.body.position, thing.body.heading) = (position, heading);
        let body = thing.body;
        self.population.set_bodies(&[id], &[body])?;
        self.unblock(id)?;
        self.block(id)
    }

    pub(super) fn block(&mut self, id: Id) -> Result<()> {
        let Some(thing) = self.thing(id).filter(|thing| self.kind_of(thing).blocks && !thing.is_carried) else {
            return Ok(());
        };
        let ([long, wide, high], [x, y, z], (sin, cos)) =
            (self.kind_of(thing).size, thing.body.position, libm::sincosf(thing.body.heading));
        let corner = |[ahead, left]: [f32; 2]| {
            [x + ahead * long * cos - left * wide * sin, y + ahead * long * sin + left * wide * cos]
        };
        let shape = Shape::new(&[[0.5, 0.5], [-0.5, 0.5], [-0.5, -0.5], [0.5, -0.5]].map(corner))?;
        let obstacle = self.population.level_mut().map(|level| level.add_obstacle(shape, z, high)).transpose()?;
        self.thing_mut(id).into_iter().for_each(|thing| thing.obstacle = obstacle);
        Ok(())
    }

    fn unblock(&mut self, id: Id) -> Result<()> {
        let obstacle = self.thing_mut(id).and_then(|thing| thing.obstacle.take());
        obstacle.zip(self.population.level_mut()).map_or(Ok(()), |(obstacle, level)| level.remove_obstacle(obstacle))
    }

    pub(super) fn remove(&mut self, id: Id) -> Result<()> {
        let Some(is_carried) = self.thing(id).map(|thing| thing.is_carried) else { return Ok(()) };
        if is_carried && let Some(carrier) = self.state.things.iter().flatten().find(|thing| thing.carries == Some(id))
        {
            self.drop_load(carrier.id)?;
        }
        self.drop_load(id)?;
        self.unblock(id)?;
        self.state.things[id.index()] = None;
        self.population.remove(id)
    }

    /// Ends the attempts that are over, and does what their groups say should follow.
    pub(super) fn end_attempts(&mut self) -> Result<()> {
        let now = self.seconds();
        for at in 0..self.state.things.len() {
            let Some(thing) = &self.state.things[at] else { continue };
            let (id, group, radius) = (thing.id, thing.group, thing.body.radius);
            let crate::scene::Group { then, rest: [least, most], .. } = self.scene.groups[group];
            let has_arrived =
                then != Then::Stay && self.scene.groups[group].goal.is_some() && self.population.has_arrived(id)?;
            if thing.rests_until.is_none() && (thing.is_ending || has_arrived) {
                self.conclude(id)?;
                let rest = if matches!(then, Then::Restart | Then::Wander) {
                    least + (most - least) * self.state.random.uniform()
                } else {
                    0.0
                };
                self.thing_mut(id).into_iter().for_each(|thing| thing.rests_until = Some(now + f64::from(rest)));
            }
            if self.thing(id).and_then(|thing| thing.rests_until).is_none_or(|until| now < until) {
                continue;
            }
            match then {
                Then::Remove => self.remove(id)?,
                Then::Restart => {
                    if let Some((body, goal)) = self.find_start(group, Some(id))? {
                        self.drop_load(id)?;
                        self.forget(id)?;
                        self.set_out(id, body, goal)?;
                    }
                }
                Then::Wander | Then::Stay => {
                    if then == Then::Wander && self.scene.groups[group].goal.is_some() {
                        self.group_goal(group, radius).and_then(|goal| self.population.set_goal(id, goal))?;
                    }
                    self.thing_mut(id).into_iter().for_each(|thing| thing.begin(now));
                }
            }
        }
        Ok(())
    }

    /// Ends an attempt in the next step, if it has lasted this many seconds.
    pub(crate) fn end_after(&mut self, id: Id, seconds: f64) {
        let now = self.seconds();
        self.thing_mut(id).into_iter().for_each(|thing| thing.is_ending |= now - thing.began >= seconds);
    }

    fn conclude(&mut self, id: Id) -> Result<()> {
        let Some(thing) = self.thing(id) else { return Ok(()) };
        let events = thing
            .happened
            .iter()
            .filter_map(|&event| Some(self.scene.parts.events.get_index(event)?.0.clone()))
            .collect();
        let (group, seconds) = (self.scene.groups[thing.group].name.clone(), (self.seconds() - thing.began) as f32);
        self.attempts.push(Attempt { group, seconds, waited: thing.stood, events });
        self.forget(id)
    }

    fn forget(&mut self, id: Id) -> Result<()> {
        if self.is_agent(id) { self.population.end_episode(id) } else { Ok(()) }
    }

    pub(super) fn is_agent(&self, id: Id) -> bool {
        self.thing(id).is_some_and(|thing| self.scene.groups[thing.group].character.is_some())
    }
}

impl Thing {
    fn begin(&mut self, now: f64) {
        (self.began, self.stood, self.is_ending, self.rests_until) = (now, 0.0, false, None);
        self.happened.clear();
    }
}
