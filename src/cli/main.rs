//! The `douse` command.

fn main() -> std::process::ExitCode {
    douse::cli::run(std::env::args_os()).into()
}
