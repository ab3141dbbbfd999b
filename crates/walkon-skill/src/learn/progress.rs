//! Watching and cancelling learning, and learning while the game runs.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread::JoinHandle;

use walkon_data::{Error, ErrorKind, Recording, Result};

use super::{LearnOptions, Learned, learn_with};

/// How far learning has come. Clones share it, so another thread can watch and cancel.
#[derive(Clone, Debug, Default)]
pub struct Progress(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    thousandths: AtomicU32,
    cancelled: AtomicBool,
}

impl Progress {
    /// The share of the work that is done, from 0 to 1. It never falls.
    pub fn fraction(&self) -> f32 {
        self.0.thousandths.load(Relaxed) as f32 / 1000.0
    }

    /// Makes learning stop soon, with an error of the kind [`ErrorKind::Cancelled`].
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Relaxed);
    }

    pub(crate) fn reach(&self, fraction: f32) {
        self.0.thousandths.fetch_max((1000.0 * fraction) as u32, Relaxed);
    }

    pub(crate) fn check(&self) -> Result<()> {
        match self.0.cancelled.load(Relaxed) {
            true => Err(Error::new(ErrorKind::Cancelled, "learning was cancelled")),
            false => Ok(()),
        }
    }
}

/// Learning that runs on other threads while the game goes on. Dropping it cancels it.
#[derive(Debug)]
pub struct Learning {
    progress: Progress,
    thread: Option<JoinHandle<Result<Learned>>>,
}

impl Learning {
    /// Starts to learn, and returns at once.
    pub fn start(recording: Recording, options: LearnOptions) -> Result<Self> {
        let progress = Progress::default();
        let shared = progress.clone();
        let work = move || learn_with(&recording, &options, &shared);
        let thread = std::thread::Builder::new().name("walkon-learn".to_owned()).spawn(work).map_err(no_threads)?;
        Ok(Self { progress, thread: Some(thread) })
    }

    /// For a progress bar, or to cancel.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Whether [`Learning::finish`] would return at once.
    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for the result.
    pub fn finish(mut self) -> Result<Learned> {
        let thread = self.thread.take().expect("only finishing takes the thread");
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

impl Drop for Learning {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}

pub(super) fn no_threads(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("cannot start a thread to learn on: {cause}"))
}
