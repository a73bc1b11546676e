//! Types a search on a throwaway desktop and saves a picture of it, light and dark.
//!
//! `scripts/run` calls this when there is no display: `screenshots BINARY FOLDER`.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::ExitCode,
    time::{Duration, Instant},
};

use deskhand_harness::{Desktop, Screenshot, Session, wait_for, wait_until};

const SIZE: (u32, u32) = (2000, 1360);
const SCALE: f64 = 2.0;
const QUERY: &str = "te";
/// Icons arrive after the rows, and nothing outside the program says when the last one has.
const STILL_FOR: Duration = Duration::from_secs(1);

/// Each app's name, generic name, and icon in Papirus.
const APPS: &[(&str, &str, &str)] = &[
    ("Blender", "3D Modeller", "blender"),
    ("Calculator", "Calculator", "accessories-calculator"),
    ("Files", "File Manager", "system-file-manager"),
    ("Firefox", "Web Browser", "firefox"),
    ("Inkscape", "Vector Graphics Editor", "inkscape"),
    ("Kate", "Advanced Text Editor", "kate"),
    ("LibreOffice Writer", "Word Processor", "libreoffice-writer"),
    ("Spotify", "Music Player", "spotify"),
    ("Steam", "Game Library", "steam"),
    ("Sublime Text", "Code Editor", "sublime-text"),
    ("System Monitor", "Task Manager", "utilities-system-monitor"),
    ("Telegram", "Messenger", "telegram"),
    ("Terminal", "Command Line", "utilities-terminal"),
    ("TeXstudio", "LaTeX Editor", "texstudio"),
    ("Text Editor", "Plain Text and Code", "accessories-text-editor"),
    ("Thunderbird", "Mail Client", "thunderbird"),
];

struct Scene {
    name: &'static str,
    dark: bool,
    /// The wallpaper's colour at the top and at the bottom.
    wallpaper: [[u8; 3]; 2],
}

const SCENES: [Scene; 2] = [
    Scene { name: "light", dark: false, wallpaper: [[178, 205, 245], [240, 212, 222]] },
    Scene { name: "dark", dark: true, wallpaper: [[34, 48, 98], [98, 52, 102]] },
];

fn main() -> ExitCode {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [binary, folder] = &arguments[..] else {
        eprintln!("usage: screenshots BINARY FOLDER");
        return ExitCode::from(2);
    };
    fs::create_dir_all(folder).expect("a folder for the screenshots");
    for scene in &SCENES {
        let path = folder.join(format!("palette-{}.png", scene.name));
        photograph(binary, scene).save(&path);
        println!("{}", path.display());
    }
    ExitCode::SUCCESS
}

fn photograph(binary: &Path, scene: &Scene) -> Screenshot {
    let session = Session::builder(Desktop::Sway).size(SIZE.0, SIZE.1).start();
    session.set_scale(SCALE);
    session.set_look(if scene.dark { "Papirus-Dark" } else { "Papirus" }, scene.dark);
    for (name, generic_name, icon) in APPS {
        session.install_app_with(icon, name, &format!("GenericName={generic_name}\nIcon={icon}"));
    }
    session.move_pointer((SIZE.0 as i32 - 1, SIZE.1 as i32 - 1));
    let bare = session.screenshot();
    let file = session.write("wallpaper.png", "");
    gradient(scene.wallpaper).save(&file);
    let _wallpaper = session.spawn("wallpaper", session.command("swaybg").arg("-i").arg(file));
    wait_until("the wallpaper", || session.screenshot().pixel(5, 5) != bare.pixel(5, 5));
    let empty = session.screenshot();

    let deskhand = session.configured_deskhand(binary, "");
    deskhand.start();
    session.press("Alt-Space");
    deskhand.wait_for_state(|state| state.visible && !state.rows.is_empty());
    session.type_text(QUERY);
    deskhand.wait_for_state(|state| state.query == QUERY && state.titles().contains(&"Terminal"));

    let mut last = (empty.clone(), Instant::now());
    wait_for("the palette to be drawn", || {
        let picture = session.screenshot();
        if picture != last.0 {
            last = (picture, Instant::now());
            return None;
        }
        (picture != empty && last.1.elapsed() >= STILL_FOR).then_some(picture)
    })
}

fn gradient([top, bottom]: [[u8; 3]; 2]) -> Screenshot {
    let row = |y: u32| {
        let mix = |from: u8, to: u8| (u32::from(from) * (255 - y) + u32::from(to) * y) / 255;
        [0, 1, 2].map(|channel| mix(top[channel], bottom[channel]) as u8)
    };
    let pixels = (0..256).flat_map(|y| [row(y); 256]).collect();
    Screenshot { width: 256, height: 256, pixels }
}
