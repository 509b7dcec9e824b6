//! The command, under the name by which Cargo finds `cargo bakeoff`.

fn main() -> std::process::ExitCode {
    bakeoff_cli::main()
}
