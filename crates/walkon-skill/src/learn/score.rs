//! How well a skill fits other play.

use std::fmt;

use serde::Serialize;
use walkon_data::names::{counted, quoted};
use walkon_data::{Recording, Result, refuse};

use super::Agreement;
use super::agreement::{Past, replay};
use super::demonstration::Demonstration;
use crate::Skill;

/// How well a skill agrees with a recording. Print it, or serialise it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// How many frames were compared.
    pub frames: usize,
    /// The share of them whose senses are unlike anything that the skill was shown.
    pub unfamiliar: f32,
    /// One agreement for each action.
    pub actions: Vec<Agreement>,
}

impl Skill {
    /// Compares what the skill means to do with what was done in `recording`, allowing for the
    /// skill's reaction delay. Senses and actions are matched by name.
    pub fn score(&self, recording: &Recording) -> Result<Score> {
        let schema = recording.schema();
        let skill = self.with_like_me(false).arranged_for(schema)?;
        if let Some((branch, _)) =
            schema.actions.iter().zip(&skill.schema().actions).find(|(recorded, own)| recorded.kind != own.kind)
        {
            refuse!(
                "{} is analogue in the recording and a choice in the skill; read the recording with the skill's schema",
                quoted(&branch.name)
            );
        }
        let demonstration = Demonstration::new(recording, None);
        for (at, sense) in schema.senses.iter().enumerate() {
            if skill.0.used[at] && !skill.0.file.senses[at].may_be_missing && demonstration.sense(at).all(f32::is_nan) {
                refuse!("the recording has no values for {}, which the skill uses", quoted(&sense.name));
            }
        }
        let (mut frames, mut unfamiliar) = (0, 0);
        let comparisons = replay(
            &skill,
            &demonstration,
            Past::Demonstrators,
            |_| true,
            |state, _| {
                frames += 1;
                unfamiliar += usize::from(state.decision().unfamiliar);
            },
        );
        if frames == 0 {
            refuse!("no episode is longer than the skill's reaction delay of {}", counted(self.delay(), "frame"));
        }
        let actions = skill
            .schema()
            .actions
            .iter()
            .zip(&comparisons)
            .map(|(branch, frames)| Agreement::new(branch, frames))
            .collect();
        Ok(Score { frames, unfamiliar: unfamiliar as f32 / frames as f32, actions })
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "Agreement over {}, of which {:.0}% are unlike anything demonstrated:",
            counted(self.frames, "frame"),
            100.0 * self.unfamiliar
        )?;
        self.actions.iter().try_for_each(|agreement| writeln!(out, "  {}: {agreement}", agreement.action))
    }
}
