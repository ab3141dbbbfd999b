//! One file, understood: its table, what each column is for, and its episodes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::episodes::{Ledger, Rows};
use super::roles::{self, Bookkeeping, Role};
use super::table::Table;
use super::{ReadOptions, read_table};
use crate::{Result, limits, refuse};

pub(super) struct Log {
    pub(super) path: PathBuf,
    pub(super) table: Table,
    pub(super) roles: Vec<Role>,
    pub(super) episodes: Vec<Rows>,
    pub(super) rate: Option<f32>,
}

/// Reads each file. Episodes keep their files' names for them only if no two share one.
pub(super) fn read_all(paths: &[impl AsRef<Path>], options: &ReadOptions) -> Result<Vec<Log>> {
    if paths.is_empty() {
        refuse!("no file was given");
    }
    if options.fps.is_some_and(|fps| !(fps.is_normal() && fps > 0.0)) {
        refuse!("--fps must be above zero");
    }
    let (mut logs, mut cells) = (Vec::new(), 0);
    for path in paths.iter().map(AsRef::as_ref) {
        let log = Log::read(path, options).map_err(|error| error.in_file(path))?;
        cells += log.table.rows() * log.table.columns.len();
        limits::CELLS.check(cells)?;
        logs.push(log);
    }
    let mut names = HashSet::new();
    let distinct = logs
        .iter()
        .flat_map(|log| &log.episodes)
        .all(|episode| episode.name.as_ref().is_some_and(|name| names.insert(name)));
    if !distinct {
        logs.iter_mut().flat_map(|log| &mut log.episodes).for_each(|episode| episode.name = None);
    }
    Ok(logs)
}

/// Every episode with its log and its name, which is its position unless it has its own.
pub(super) fn named_episodes(logs: &[Log]) -> impl Iterator<Item = (usize, &Rows, String)> {
    let episodes = logs.iter().enumerate().flat_map(|(at, log)| log.episodes.iter().map(move |episode| (at, episode)));
    episodes
        .enumerate()
        .map(|(position, (at, episode))| (at, episode, episode.name.clone().unwrap_or_else(|| position.to_string())))
}

/// Every log's notes, each after its file's name if there are several.
pub(super) fn notes(logs: &[Log]) -> Vec<String> {
    let prefix = |log: &Log| {
        if logs.len() > 1 { format!("{}: ", log.path.display()) } else { String::new() }
    };
    logs.iter().flat_map(|log| log.table.notes.iter().map(move |note| prefix(log) + note)).collect()
}

impl Log {
    fn read(path: &Path, options: &ReadOptions) -> Result<Self> {
        let mut table = read_table(path, options)?;
        let roles = roles::assign(&table, options)?;
        // A sense named `time` or `score` may well count down, so it orders and judges nothing.
        let kind = |(name, role): (&str, &Role)| match (role, Bookkeeping::named(name)) {
            (Role::LeftOut(kind), _) => Some(*kind),
            (Role::Sense, Some(kind @ (Bookkeeping::Episode | Bookkeeping::Reward))) => Some(kind),
            _ => None,
        };
        let ledger = Ledger { table: &table, kinds: table.names().zip(&roles).map(kind).collect() };
        let mut notes = Vec::new();
        let episodes = ledger.episodes(&mut notes);
        let rate = ledger.rate(&episodes, options.fps, &mut notes);
        let declared_rate = table.declared.as_ref().and_then(|schema| schema.rate);
        table.notes.extend(notes);
        Ok(Self { path: path.to_owned(), rate: rate.or(declared_rate), table, roles, episodes })
    }
}
