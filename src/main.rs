//! The `engine` command, with the built-in puzzles and backends.

fn main() -> std::process::ExitCode {
    engine::cli::run(engine::Engine::standard())
}
