//! `walkon explain`.

use std::path::PathBuf;

use clap::Args;
use walkon::Skill;
use walkon_data::json::to_value;

use crate::Common;
use crate::output::{self, Outcome};

#[derive(Args)]
pub(crate) struct Explain {
    /// A skill file
    model: PathBuf,
}

impl Explain {
    pub(crate) fn run(self, common: Common) -> Outcome {
        let explanation = Skill::load(&self.model)?.explain();
        output::print(common, &explanation, &to_value(&explanation))
    }
}
