//! The command.

fn main() -> std::process::ExitCode {
    bakeoff_cli::main()
}
