//! Games on a real terminal, and the ways in which that can go away.

use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::{Child, Command};

use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, Winsize, tcgetattr, tcsetwinsize};

use crate::Scratch;

/// A dealt game that has drawn its first screen, with the player's end of its terminal and its own.
fn playing(scratch: &Scratch) -> (Child, File, File) {
    let mut player = File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap());
    rustix::io::fcntl_setfd(&player, rustix::io::FdFlags::CLOEXEC).unwrap();
    grantpt(&player).and(unlockpt(&player)).unwrap();
    let name = ptsname(&player, Vec::new()).unwrap();
    let path = Path::new(std::ffi::OsStr::from_bytes(name.as_bytes()));
    let own = File::options().read(true).write(true).open(path).unwrap();
    tcsetwinsize(
        &own,
        Winsize {
            ws_row: 24,
            ws_col: 80,
            ws_xpixel: 0,
            ws_ypixel: 0,
        },
    )
    .unwrap();
    let mut command = scratch.command("play set --seed 1");
    let end = || own.try_clone().unwrap();
    let game = command
        .env("TERM", "xterm")
        .stdin(end())
        .stdout(end())
        .stderr(end())
        .spawn()
        .unwrap();
    let (mut screen, mut piece) = (Vec::new(), [0; 4096]);
    while !String::from_utf8_lossy(&screen).contains("quit") {
        let length = player.read(&mut piece).unwrap();
        screen.extend(&piece[..length]);
    }
    (game, player, own)
}

#[test]
fn a_hang_up_restores_the_terminal() {
    let scratch = Scratch::new();
    let (mut game, _player, own) = playing(&scratch);
    let echoes = || {
        tcgetattr(&own)
            .unwrap()
            .local_modes
            .contains(LocalModes::ECHO)
    };
    assert!(!echoes());
    Command::new("sh")
        .arg("-c")
        .arg(format!("kill -HUP {}", game.id()))
        .status()
        .unwrap();
    assert_eq!((game.wait().unwrap().code(), echoes()), (Some(3), true));
}

#[test]
fn a_closed_terminal_ends_the_game() {
    let scratch = Scratch::new();
    let (mut game, player, _own) = playing(&scratch);
    drop(player);
    assert_eq!(game.wait().unwrap().code(), Some(3));
}
