//! `feellab keys`

use std::process::ExitCode;
use std::time::Duration;

use super::play::{TerminalArgs, exit_code};
use crate::input::{Action, Alphabet, Bindings, Context, Key, Probe};
use crate::lab::Settings;
use crate::system::Stop;
use crate::terminal::{self, Ending, Wake};
use crate::ui;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    terminal: TerminalArgs,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let settings = Settings { queries: false, ..args.terminal.settings()? };
    terminal::require()?;
    let multiplexers = [("TMUX", "tmux"), ("STY", "screen"), ("ZELLIJ", "zellij")];
    let multiplexer =
        multiplexers.into_iter().find(|(variable, _)| std::env::var_os(variable).is_some());
    let mut probe = Probe::new(args.terminal.keyboard(), multiplexer.map(|(_, name)| name));

    let bindings = Bindings::default();
    let mut alphabet = Alphabet::default();
    let mut action = |key: Key| {
        let contexts = [Context::Everywhere, Context::Lab];
        let key = alphabet.resolve(&bindings, &contexts, key);
        bindings.command(&contexts, key).map(|command| command.action)
    };

    let (ending, can_print) = terminal::run(args.terminal.modes(&settings), |terminal| {
        loop {
            let now = terminal.now();
            if !terminal.is_busy() {
                terminal.draw(|buffer| {
                    ui::keys::draw(&probe, now, settings.theme, buffer);
                    Vec::new()
                });
            }
            match terminal.wait(now + Duration::from_millis(30)) {
                Wake::End(ending) => return ending,
                Wake::Idle => {}
                Wake::Stop => terminal.suspend(Stop::Process),
                Wake::Input(event, at) => {
                    let key = event.as_key_press_event().map(Key::from);
                    match key.and_then(&mut action) {
                        // Enter is the way out that needs no Latin letter.
                        Some(Action::Quit | Action::Interrupt | Action::TypeValue) => {
                            return Ending::Quit;
                        }
                        Some(Action::Suspend) => terminal.suspend(Stop::Job),
                        _ => probe.push(event, at),
                    }
                }
            }
        }
    })?;
    Ok(exit_code(&ending, can_print))
}
