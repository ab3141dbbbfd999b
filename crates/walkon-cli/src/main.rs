//! The `walkon` command.

fn main() -> std::process::ExitCode {
    walkon_cli::run(std::env::args_os()).into()
}
