//! Reading and writing recordings as people have them.

mod binary;
mod meaning;
mod sample;
mod text;
mod writing;
