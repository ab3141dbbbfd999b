//! `walkon score`.

use std::path::PathBuf;

use clap::Args;
use walkon::{Recording, Skill};
use walkon_data::json::to_value;

use crate::Common;
use crate::output::{self, Outcome};
use crate::reading::Format;

#[derive(Args)]
pub(crate) struct Score {
    /// A skill file
    model: PathBuf,
    /// Recordings with the skill's senses and actions, best ones that it was not learned from
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Score {
    pub(crate) fn run(self, common: Common) -> Outcome {
        let skill = Skill::load(&self.model)?;
        let mut options = self.format.options();
        options.schema = Some(skill.schema().clone());
        let recording = Recording::read(&self.files, &options)?;
        let score = skill
            .score(&recording)
            .map_err(|error| if let [file] = &self.files[..] { error.in_file(file) } else { error })?;
        output::tell_notes(recording.notes());
        output::print(common, &score, &to_value(&score))
    }
}
