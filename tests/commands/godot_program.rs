//! Finding and refusing Godot, with scripts that stand in for it and only print a version.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::{Folder, Ran};

fn game() -> Folder {
    let folder = Folder::new();
    folder.write("game/project.godot", "config_version=5\n");
    folder
}

fn install(folder: &Folder, name: &str, body: &str) {
    folder.write(name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(folder.0.path().join(name), fs::Permissions::from_mode(0o755)).unwrap();
}

/// What `capture` says when only the folder's own `path` is on the PATH.
fn capture(folder: &Folder, options: &str) -> String {
    let mut command = folder.command(&format!("capture game {options}"));
    let ran = Ran::of(command.env("PATH", folder.0.path().join("path")));
    assert_ne!(ran.code, 0);
    ran.err
}

#[test]
fn godot_is_found_where_people_keep_it() {
    for place in [
        "path/godot",
        "Downloads/Godot_v4.4-stable_linux.x86_64",
        "Applications/Godot.app/Contents/MacOS/Godot",
        ".local/share/flatpak/exports/bin/org.godotengine.Godot",
        ".local/share/Steam/steamapps/common/Godot Engine/godot.x11.opt.tools.64",
    ] {
        let folder = game();
        install(&folder, place, "echo 4.4.stand-in");
        // A Godot that is installed for the whole machine may come first.
        assert!(capture(&folder, "").contains("with Godot 4."), "{place}");
    }
}

#[test]
fn a_named_godot_is_remembered_in_the_settings_and_not_in_the_project() {
    let folder = game();
    install(&folder, "odd/engine", "echo 4.5.stand-in");
    capture(&folder, "--godot odd/engine");
    assert!(capture(&folder, "").contains("with Godot 4.5.stand-in"));
    assert!(folder.read("feellab/settings.toml").contains("odd/engine"));
    assert_eq!(fs::read_dir(folder.0.path().join("game")).unwrap().count(), 1);
}

#[test]
fn an_old_godot_is_refused_by_name() {
    for version in ["3.5", "4.2"] {
        let folder = game();
        install(&folder, "old/engine", &format!("echo {version}.stable"));
        let said = capture(&folder, "--godot old/engine");
        assert!(said.contains(&format!("is Godot {version}, and this needs 4.3")), "{said}");
    }
}

#[test]
fn a_c_sharp_project_needs_the_dotnet_build_and_is_built_first() {
    let folder = game();
    folder.write(
        "game/project.godot",
        "config_version=5\n[dotnet]\nproject/assembly_name=\"Game\"\n",
    );
    folder.write("game/Game.csproj", "<Project/>");
    folder.write("game/Player.cs", "class Player {}");
    install(&folder, "path/godot", "echo 4.4.stable");
    assert!(capture(&folder, "--godot godot").contains("the .NET build"));

    install(&folder, "path/godot", "echo 4.4.stable.mono");
    install(&folder, "path/dotnet", "echo 'Player.cs(1,1): error CS1002'; exit 1");
    let said = capture(&folder, "");
    assert!(said.contains("does not build: Player.cs(1,1): error CS1002"), "{said}");
}
