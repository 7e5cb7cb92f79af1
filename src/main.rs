//! The `feellab` program.

fn main() -> std::process::ExitCode {
    feellab::run_program()
}
