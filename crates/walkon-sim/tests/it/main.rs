//! Scenes as their authors write and run them.

mod crossing;
mod files;
mod own_scenes;
