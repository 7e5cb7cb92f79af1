//! The top-level help, in which the commands are grouped by job.

use std::fmt::Write;

const JOBS: [(&str, &[&str]); 5] = [
    ("Play", &["play", "learn", "edit", "init"]),
    ("Bring your game", &["capture", "import", "fit"]),
    ("Check", &["measure", "check", "metrics", "sweep", "tune"]),
    ("Take it home", &["apply", "export", "compare", "plot", "sim"]),
    ("Terminal and shell", &["keys", "completions", "man"]),
];

/// clap has one heading for all commands, so they are hidden from it and listed here.
pub fn grouped(command: clap::Command) -> clap::Command {
    let styles = command.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut listing = String::new();
    for (job, names) in JOBS {
        let _ = writeln!(listing, "{header}{job}:{header:#}");
        for own in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let about = own.get_about().unwrap_or_default();
            let _ = writeln!(listing, "  {literal}{:11}{literal:#}  {about}", own.get_name());
        }
        listing.push('\n');
    }
    let template =
        "{about-with-newline}\n{usage-heading} {usage}\n\n{before-help}{all-args}{after-help}";
    command
        .mut_subcommands(|own| own.hide(true))
        .override_usage(
            "feellab [OPTIONS] [LEVEL]\n       feellab <COMMAND>\n       feellab help <COMMAND>",
        )
        .before_help(listing.trim_end().to_owned())
        .help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_has_one_job() {
        let command = crate::cli::Cli::command();
        let mut all: Vec<_> = command.get_subcommands().map(clap::Command::get_name).collect();
        let mut listed = JOBS.map(|(_, names)| names).concat();
        all.sort_unstable();
        listed.sort_unstable();
        assert_eq!(listed, all);
    }
}
