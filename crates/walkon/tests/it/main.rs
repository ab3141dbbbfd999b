//! The library as a game uses it.

mod acting;
mod allocation;
mod learning;
mod manner;
mod past;
mod play;
mod skill_files;
