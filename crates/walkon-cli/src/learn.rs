//! `walkon learn`.

use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::{Args, ValueEnum};
use walkon::{LearnOptions, Learned, Method, Mirror, Progress, Recording};
use walkon_data::files;
use walkon_data::json::to_value;

use crate::Common;
use crate::output::{self, Outcome};
use crate::reading::Roles;

#[derive(Args)]
pub(crate) struct Learn {
    /// Recordings: CSV, TSV, xlsx, Parquet, JSON, JSON Lines or Unity .demo. Several pool
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The skill file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    /// The learner
    #[arg(long, value_enum, default_value_t = Learner::Auto)]
    method: Learner,
    /// How many frames late the demonstrator reacted [default: estimated]
    #[arg(long, value_name = "FRAMES")]
    delay: Option<usize>,
    /// Play as the demonstrator did, with their delay, variety and key holding
    #[arg(long)]
    like_me: bool,
    /// What changes in a mirror, as in x,vx,left_leg=right_leg,steer:left=right
    #[arg(long, value_name = "CHANGES")]
    mirror: Option<Mirror>,
    /// Never use earlier senses or actions
    #[arg(long)]
    no_past: bool,
    /// First find the few senses that the actions depend on, and learn from those alone
    #[arg(long)]
    select_senses: bool,
    /// Count every episode fully, however it went
    #[arg(long)]
    equal_episodes: bool,
    #[command(flatten)]
    roles: Roles,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Learner {
    /// Whichever does better on held-out episodes, and rules when they are close
    Auto,
    /// A few rules that people can read and edit
    Rules,
    /// A small network
    Network,
    /// Boxes of ranges and sets, which can go on to adapt to rewards
    Boxes,
}

impl Learner {
    pub(crate) fn method(self) -> Option<Method> {
        match self {
            Self::Auto => None,
            Self::Rules => Some(Method::Rules),
            Self::Network => Some(Method::Network),
            Self::Boxes => Some(Method::Boxes),
        }
    }
}

impl Learn {
    pub(crate) fn run(self, common: Common) -> Outcome {
        files::check_apart(&self.files, &self.output)?;
        let recording = Recording::read(&self.files, &self.roles.options())?;
        output::tell_notes(recording.notes());
        let mut options = LearnOptions::default();
        options.method = self.method.method();
        (options.delay, options.like_me, options.mirror) = (self.delay, self.like_me, self.mirror);
        (options.no_past, options.equal_episodes) = (self.no_past, self.equal_episodes);
        options.select_senses = self.select_senses;
        (options.seed, options.threads) = (common.seed, common.threads.unwrap_or(0));
        let learned = learn_showing_progress(&recording, &options);
        let Learned { skill, report, .. } =
            learned.map_err(|error| if let [file] = &self.files[..] { error.in_file(file) } else { error })?;
        skill.save(&self.output)?;

        let mut value = to_value(&report);
        value["left_out"] = to_value(&recording.left_out());
        value["notes"] = to_value(&recording.notes());
        let saved = format!("Saved {}. `walkon explain` shows it in words.", self.output.display());
        output::print(common, format_args!("{}{report}\n{saved}\n", output::left_out(&recording)), &value)
    }
}

fn learn_showing_progress(recording: &Recording, options: &LearnOptions) -> walkon::Result<Learned> {
    if !std::io::stderr().is_terminal() {
        return walkon::learn(recording, options);
    }
    let (progress, (running, finished)) = (&Progress::default(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while finished.recv_timeout(Duration::from_millis(100)) == Err(RecvTimeoutError::Timeout) {
                let _ = write!(std::io::stderr(), "\rlearning {:3.0}%", 100.0 * progress.fraction());
            }
            let _ = write!(std::io::stderr(), "\r{:14}\r", "");
        });
        let _running = running;
        walkon::learn_with(recording, options, progress)
    })
}
