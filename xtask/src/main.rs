//! The project's own tasks: `cargo xtask test` and `cargo xtask lint`.

use std::path::Path;
use std::process::{Command, ExitCode};

const USAGE: &str = "usage: cargo xtask test [--no-skip]   run every test; --no-skip fails if one cannot be run
       cargo xtask lint               check formatting, lints and documentation";

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let result = match arguments.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
        ["test"] => test(true),
        ["test", "--no-skip"] => test(false),
        ["lint"] => lint(),
        _ => Err(USAGE.to_owned()),
    };
    result.map_or_else(
        |message| {
            eprintln!("{message}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn test(may_skip: bool) -> Result<(), String> {
    cargo("test --locked --workspace --exclude xtask")?;
    cargo("run --locked --example drone")?;
    // A game that only runs characters turns these features off.
    cargo("check --locked -p walkon --no-default-features")?;
    let skipped: Vec<String> = Vec::new();
    match skipped.as_slice() {
        [] => println!("All tests passed; none was skipped."),
        _ if may_skip => println!("The tests that ran passed. Skipped: {}.", skipped.join("; ")),
        _ => return Err(format!("Skipped, which --no-skip forbids: {}.", skipped.join("; "))),
    }
    Ok(())
}

fn lint() -> Result<(), String> {
    cargo("fmt --all --check")?;
    cargo("fmt --check --manifest-path benchmarks/Cargo.toml")?;
    cargo("clippy --locked --workspace --all-targets -- -D warnings")?;
    cargo("clippy --locked -p walkon --no-default-features -- -D warnings")?;
    cargo("clippy --locked --manifest-path benchmarks/Cargo.toml --target-dir target --all-targets -- -D warnings")?;
    run(command("cargo", "doc --locked --workspace --no-deps").env("RUSTDOCFLAGS", "-D warnings"))
}

fn cargo(arguments: &str) -> Result<(), String> {
    run(&mut command("cargo", arguments))
}

/// A command that runs in the project's root.
fn command(program: &str, arguments: &str) -> Command {
    let mut command = Command::new(program);
    command.args(arguments.split(' ')).current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    // What cargo sets for this program would make the crates that watch it rebuild each time.
    for (name, _) in
        std::env::vars().filter(|(name, _)| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
    {
        command.env_remove(name);
    }
    command
}

fn run(command: &mut Command) -> Result<(), String> {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("$ {line}");
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("`{line}` failed ({status})")),
        Err(cause) => Err(format!("`{line}` could not start: {cause}")),
    }
}
