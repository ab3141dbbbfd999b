//! From a scene's file to a scene, checking every name on the way.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

use indexmap::IndexMap;
use walkon::{Character, Error, Expression, Folder, Located, Navigation, Positive, Result, Source};

use super::file::{
    AttributeFile, FORMAT, GroupFile, KindFile, PlaceFile, SceneFile, TeachingFile, Text, VERSION, VariantFile,
};
use super::language::{Effect, Language, find};
use super::{Consequence, Group, Kind, Offer, Parts, Place, Rule, Scene};
use crate::Teaching;
use crate::simulation::MOST_THINGS;

fn refuse<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::invalid(message))
}

pub(super) fn scene(folder: Folder, name: &str) -> Result<Scene> {
    let source = &folder.open(name)?;
    let file: SceneFile = source.parse(FORMAT, VERSION)?;
    let (level, paints) = super::level::compile(&folder, source, &file.level)?;
    let mut parts = Parts {
        title: file.title.clone().unwrap_or_else(|| folder.path(name).display().to_string()),
        about: file.about.clone(),
        rate: Positive::or(file.rate, 10.0).clamp(1.0, 1000.0),
        seconds: Positive::or(file.seconds, 60.0),
        folder,
        level,
        paints,
        is_open: file.level.open,
        kinds: IndexMap::new(),
        attributes: IndexMap::new(),
        words: Default::default(),
        characters: Vec::new(),
        rules: Vec::new(),
        events: IndexMap::new(),
        keys: IndexMap::new(),
        teaching: None,
        variants: IndexMap::new(),
    };
    declare(&mut parts, source, &file)?;
    let names: Vec<_> = file.groups.keys().cloned().collect();
    let mut compiler =
        Compiler { source, language: Language { parts: &parts, groups: &names }, meshes: HashMap::new() };
    let groups = file.groups.iter().map(|(name, group)| compiler.group(name, group)).collect::<Result<Vec<_>>>()?;
    let offers = file.kinds.values().map(|kind| compiler.offers(kind)).collect::<Result<Vec<_>>>()?;
    let rules = compiler.rules(&file, &groups)?;
    let teaching = file.teaching.as_ref().map(|teaching| compiler.teaching(teaching, &groups)).transpose()?;
    let keys = file
        .keys
        .iter()
        .map(|(key, actions)| Ok((key.to_lowercase(), compiler.key(actions, teaching.as_ref())?)))
        .collect::<Result<_>>()?;
    let variants = file
        .variants
        .iter()
        .map(|(name, variant)| Ok((name.clone(), compiler.variant(variant, &groups, teaching.as_ref())?)))
        .collect::<Result<_>>()?;
    parts.kinds.values_mut().zip(offers).for_each(|(kind, offers)| kind.offers = offers);
    Ok(Scene { parts: Arc::new(Parts { rules, teaching, keys, variants, ..parts }), groups })
}

/// Everything that conditions and effects can name.
fn declare(parts: &mut Parts, source: &Source, file: &SceneFile) -> Result<()> {
    for (name, kind) in &file.kinds {
        let start = kind
            .attributes
            .iter()
            .map(|(name, start)| source.with(start, |start| attribute(parts, name, start)))
            .collect::<Result<_>>()?;
        let kind = Kind {
            look: kind.look,
            size: kind.size.map_or([0.5, 0.5, 1.7], |size| size.map(Positive::get)),
            colours: kind.colours.clone(),
            tints: kind.tints.clone(),
            solid: kind.solid.unwrap_or(kind.look.is_some()),
            blocks: kind.blocks,
            start,
            offers: Vec::new(),
        };
        parts.kinds.insert(name.clone(), kind);
    }
    let of_groups = file.groups.values().flat_map(|group| &group.character);
    let of_variants = file.variants.values().flat_map(|variant| variant.characters.values());
    for name in of_groups.chain(of_variants).chain(file.teaching.iter().map(|teaching| &teaching.demonstrator)) {
        if parts.characters.iter().all(|known| known.name() != **name) {
            let character =
                source.with(name, |name| Character::open(&parts.folder, name).and_then(|found| suits(parts, found)))?;
            parts.words.extend(character.schema().actions.iter().flat_map(walkon::Branch::labels));
            parts.characters.push(character);
        }
    }
    for (name, event) in &file.events {
        source.with(event, |event| {
            match (event.subject.is_some() == event.when.is_some(), event.reward.abs() < 1e9) {
                (false, _) => refuse("an event has both \"for\" and \"when\", or neither if it is only emitted"),
                (_, false) => refuse("its reward must be an ordinary number"),
                _ => Ok(()),
            }
        })?;
        parts.events.insert(name.clone(), Consequence { reward: event.reward, ends: event.ends });
    }
    Ok(())
}

/// A character that looks for something that the scene lacks would never see it.
fn suits(parts: &Parts, character: Character) -> Result<Character> {
    let within = |error: Error| error.at(character.name());
    for kind in character.kinds_seen() {
        find("kind", kind, parts.kinds.keys().map(String::as_str)).map_err(within)?;
    }
    for surface in character.surfaces() {
        find("surface", surface, parts.level.surfaces().iter().map(|surface| surface.name())).map_err(within)?;
    }
    for attribute in character.attributes().filter(|name| !["carrying", "offer", "offers"].contains(name)) {
        find("attribute", attribute, parts.attributes.keys().map(String::as_str)).map_err(within)?;
    }
    Ok(character)
}

/// Declares an attribute, and gives its position and its starting value.
fn attribute(parts: &mut Parts, name: &str, file: &AttributeFile) -> Result<(usize, f32)> {
    let (labels, start): (Vec<_>, _) = match file {
        AttributeFile::Flag(flag) => (Vec::new(), Some(f32::from(*flag))),
        AttributeFile::Number(number) => (Vec::new(), Some(*number).filter(|number| number.is_finite())),
        AttributeFile::Labels(labels) => {
            (labels.iter().map(|label| parts.words.insert_full(label.clone()).0).collect(), None)
        }
    };
    let Some(start) = start.or(labels.first().map(|&label| label as f32)) else {
        return refuse("it needs an ordinary number or at least one label");
    };
    let entry = parts.attributes.entry(name.to_owned());
    let (at, known) = (entry.index(), entry.or_insert_with(|| labels.clone()));
    if known.is_empty() != labels.is_empty() {
        return refuse(format!("{name:?} holds labels in one kind and a number in another"));
    }
    known.extend(labels.into_iter().filter(|label| !known.contains(label)).collect::<Vec<_>>());
    Ok((at, start))
}

struct Compiler<'a> {
    source: &'a Source,
    language: Language<'a>,
    /// By the bits of a radius. A 3D level's mesh can take a second to make.
    meshes: HashMap<u32, Navigation>,
}

impl Compiler<'_> {
    fn character(&self, name: &Text) -> Option<Character> {
        self.language.parts.characters.iter().find(|known| known.name() == **name).cloned()
    }

    fn effects(&mut self, texts: &[Text]) -> Result<Vec<Effect>> {
        texts.iter().map(|text| self.source.with(text, |text| self.language.effect(text))).collect()
    }

    fn group_named(&self, name: &str) -> Result<usize> {
        find("group", name, self.language.groups.iter().map(String::as_str))
    }

    fn place(&mut self, file: &Located<PlaceFile>, radius: Option<f32>) -> Result<Place> {
        let level = &self.language.parts.level;
        self.source.with(file, |file| {
            let point = match *file {
                PlaceFile::Region(ref name) => return self.language.region(name).map(Place::Region),
                PlaceFile::Flat([x, y]) => [x, y, level.bounds()[0][2]],
                PlaceFile::Point(point) => point,
            };
            if !point.iter().all(|value| value.abs() < 1e7) {
                return refuse("its coordinates must be ordinary numbers");
            }
            let Some(radius) = radius else { return Ok(Place::Point(point)) };
            let [low, high] = level.bounds();
            let mesh = match self.meshes.entry(radius.to_bits()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(level.navigation(radius)?),
            };
            match mesh.nearest(point, 1.0 + radius + high[2] - low[2]) {
                Some(found) if (found[0] - point[0]).abs().max((found[1] - point[1]).abs()) <= 1.0 + radius => {
                    Ok(Place::Point(found))
                }
                _ => refuse(format!(
                    "this is off the floor, which spans x {} to {} and y {} to {}",
                    low[0], high[0], low[1], high[1]
                )),
            }
        })
    }

    fn group(&mut self, name: &str, file: &Located<GroupFile>) -> Result<Group> {
        let character = file.character.as_ref().and_then(|name| self.character(name));
        let kind = match &file.kind {
            Some(kind) => self.source.with(kind, |kind| self.language.kind(kind))?,
            None => self.source.with(file, |_| self.language.kind(character.as_ref().map_or(name, Character::kind)))?,
        };
        let (kind_name, Kind { size, blocks, .. }) =
            self.language.parts.kinds.get_index(kind).expect("the kind was just found");
        let count = file.count.unwrap_or(u32::from(file.every.is_none()));
        self.source.with(file, |file| match &character {
            _ if count as usize > MOST_THINGS => refuse(format!("a scene holds at most {MOST_THINGS} things")),
            _ if file.degrees.is_some_and(|degrees| !degrees.is_finite()) => {
                refuse("its degrees must be an ordinary number")
            }
            Some(character) if character.kind() != kind_name => {
                refuse(format!("its character is of the kind {:?}, not {kind_name:?}", character.kind()))
            }
            Some(_) if *blocks => refuse("a kind that blocks cannot have a character"),
            None if file.goal.is_some() => refuse("only a group with a character can have a goal"),
            _ => Ok(()),
        })?;
        let span = |&[least, most]: &[f32; 2]| match 0.0 <= least && least <= most && most < 1e9 {
            true => Ok([least, most]),
            false => refuse("give the least and then the most seconds"),
        };
        let radius = character.as_ref().map(|_| 0.5 * size[1]);
        Ok(Group {
            name: name.to_owned(),
            kind,
            count,
            every: file.every.as_ref().map(|every| self.source.with(every, span)).transpose()?,
            at: self.place(&file.at, radius)?,
            heading: file.degrees.map(|degrees| (degrees % 360.0).to_radians()),
            goal: file.goal.as_ref().map(|goal| self.place(goal, radius)).transpose()?,
            then: file.then,
            rest: file.rest.as_ref().map_or(Ok([0.0; 2]), |rest| self.source.with(rest, span))?,
            colour: file.colour,
            effects: self.effects(&file.effects)?.into(),
            character,
        })
    }

    fn offers(&mut self, kind: &Located<KindFile>) -> Result<Vec<Offer>> {
        let mut offers = Vec::new();
        for (verb, offer) in &kind.offers {
            let branches = self.language.parts.characters.iter().flat_map(|character| &character.schema().actions);
            let verbs: Vec<_> = branches
                .flat_map(|branch| match &branch.kind {
                    walkon::BranchKind::Choice(options) => options.as_slice(),
                    _ => std::slice::from_ref(&branch.name),
                })
                .map(String::as_str)
                .collect();
            if !verbs.is_empty() {
                self.source.with(kind, |_| {
                    find("action or option of a character for the offer", verb, verbs.iter().copied())
                })?;
            }
            let when = offer
                .when
                .as_ref()
                .map(|when| self.source.with(when, |when| self.language.condition(when)))
                .transpose()?;
            let (when, reach) = (when.unwrap_or(Expression::constant(1.0)), Positive::or(offer.reach, 0.8));
            offers.push(Offer { verb: verb.clone(), reach, when, effects: self.effects(&offer.effects)? });
        }
        Ok(offers)
    }

    /// The rules, and then one for each event that has a condition.
    fn rules(&mut self, file: &SceneFile, groups: &[Group]) -> Result<Vec<Rule>> {
        let mut written = Vec::new();
        for rule in &file.rules {
            written.push((&rule.subject, &rule.when, self.effects(&rule.effects)?, rule.once));
        }
        for (at, event) in file.events.values().enumerate() {
            written.extend(
                event
                    .subject
                    .as_ref()
                    .zip(event.when.as_ref())
                    .map(|(subject, when)| (subject, when, vec![Effect::Emit(at)], true)),
            );
        }
        let mut rules = Vec::new();
        for (subject, when, effects, once) in written {
            let groups =
                self.source.with(subject, |name| match (self.language.kind(name), self.group_named(name)) {
                    (Ok(kind), Ok(own))
                        if groups.iter().enumerate().any(|(at, group)| (group.kind == kind) != (at == own)) =>
                    {
                        refuse("this names both a group and a kind that other groups have too; rename the group")
                    }
                    (Ok(kind), _) => Ok(groups.iter().map(|group| group.kind == kind).collect()),
                    (_, Ok(_)) => Ok(groups.iter().map(|group| group.name == *name).collect()),
                    _ => Err(Error::unknown(
                        "kind or group",
                        name,
                        self.language.parts.kinds.keys().chain(self.language.groups),
                    )),
                })?;
            rules.push(Rule {
                groups,
                when: self.source.with(when, |when| self.language.condition(when))?,
                effects,
                once,
            });
        }
        Ok(rules)
    }

    fn teaching(&self, file: &TeachingFile, groups: &[Group]) -> Result<Teaching> {
        let pupil = self.source.with(&file.group, |name| {
            let character =
                groups[self.group_named(name)?].character.clone().filter(|pupil| pupil.intentions().next().is_some());
            character.ok_or_else(|| Error::invalid("this group has no character with an intention to teach"))
        })?;
        let demonstrator = self.source.with(&file.demonstrator, |_| {
            let alike =
                self.character(&file.demonstrator).filter(|demonstrator| demonstrator.schema() == pupil.schema());
            alike.ok_or_else(|| {
                Error::invalid(format!(
                    "it must have the pupil's senses, actions and rate; give it like = {:?}",
                    pupil.name()
                ))
            })
        })?;
        let intentions: Vec<_> = pupil.intentions().collect();
        let named = file
            .intention
            .as_ref()
            .map(|name| self.source.with(name, |name| find("intention", name, intentions.iter().copied())));
        let event = |name: &Text| self.source.with(name, |name| self.language.event(name).map(|_| name.clone()));
        Ok(Teaching {
            group: file.group.to_string(),
            intention: intentions[named.unwrap_or(Ok(intentions.len() - 1))?].to_owned(),
            attempts: file.attempts.map_or(10, |attempts| attempts.get().into()),
            success: event(&file.success)?,
            failures: file.failures.iter().map(event).collect::<Result<_>>()?,
            select_senses: file.select_senses,
            demonstrator,
            pupil,
        })
    }

    fn key(&self, given: &IndexMap<String, Text>, teaching: Option<&Teaching>) -> Result<Vec<f32>> {
        let branches = teaching.map_or(&[][..], |teaching| &teaching.pupil.schema().actions);
        let mut action = vec![f32::NAN; branches.len()];
        for (name, value) in given {
            self.source.with(value, |value| {
                let at =
                    find("action of the taught character", name, branches.iter().map(|branch| branch.name.as_str()))?;
                action[at] =
                    branches[at].parse(value).ok_or_else(|| Error::unknown("option", value, branches[at].labels()))?;
                Ok(())
            })?;
        }
        Ok(action)
    }

    fn variant(&self, file: &VariantFile, groups: &[Group], teaching: Option<&Teaching>) -> Result<Vec<Group>> {
        let mut groups = groups.to_vec();
        let untaught = |name: &str| match teaching {
            Some(teaching) if teaching.group == name => refuse("a variant cannot change the taught group"),
            _ => self.group_named(name),
        };
        for name in &file.without {
            let group = &mut groups[self.source.with(name, |name| untaught(name))?];
            (group.count, group.every) = (0, None);
        }
        for (name, character) in &file.characters {
            groups[self.source.with(character, |_| untaught(name))?].character = self.character(character);
        }
        Ok(groups)
    }
}
