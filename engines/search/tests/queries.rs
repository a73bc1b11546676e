//! Queries, and the app that each means, among the apps of a full desktop. They are model-labelled.

use deskhand_search::{Entry, Index, Learned, Query, Sensitivity};

/// Title, subtitle and keywords.
const APPS: &str = "
Firefox | Web Browser | internet www
Firefox Developer Edition | Web Browser
Google Chrome | Web Browser
Chromium | Web Browser
Thunderbird | Mail Client | email
Files | File Manager | nautilus folder explorer
File Roller | Archive Manager | zip
FileZilla | FTP Client
Terminal | | shell console
XTerm
lxterminal
Alacritty | Terminal
Terminator
Visual Studio Code | Text Editor | vscode
VSCodium | Text Editor
Android Studio
OBS Studio | Streaming and Recording
Code::Blocks
Text Editor | | gedit
Sublime Text | Text Editor
TeXstudio | LaTeX Editor
LibreOffice
LibreOffice Writer | Word Processor
LibreOffice Calc | Spreadsheet
LibreOffice Impress | Presentation
LibreOffice Draw
Calculator
Calendar
calibre | E-book Library
GNU Image Manipulation Program | Image Editor | gimp photoshop
Image Viewer
Inkscape | Vector Graphics Editor
Krita | Digital Painting
KeePassXC | Password Manager
Passwords and Keys
System Monitor | | task cpu
System Settings
Settings
Software
Software Update
Sound Recorder
Spotify | Music Player
Music
VLC media player | Media Player
mpv Media Player
Steam
Slack
Signal
Telegram Desktop
Discord
Disks
Disk Usage Analyzer
Document Viewer
Document Scanner
IntelliJ IDEA Community Edition
PyCharm Professional
qBittorrent
VirtualBox
Virtual Machine Manager
Wi-Fi
0 A.D.
7-Zip
R
RStudio
Déjà Dup Backups
Größenändern
Ｚｏｏｍ
ターミナル
ファイル検索
設定
東京の写真
微信
网易云音乐
Яндекс Браузер
Калькулятор Щедрый
";

const MEANT: &[(&str, &str)] = &[
    ("firefox", "Firefox"),
    ("FIRE", "Firefox"),
    ("fde", "Firefox Developer Edition"),
    ("fire dev", "Firefox Developer Edition"),
    ("chrome", "Google Chrome"),
    ("gc", "Google Chrome"),
    ("files", "Files"),
    ("term", "Terminal"),
    ("xt", "XTerm"),
    ("vs code", "Visual Studio Code"),
    ("vscode", "Visual Studio Code"),
    ("code visual", "Visual Studio Code"),
    ("obs", "OBS Studio"),
    ("libreoffice", "LibreOffice"),
    ("low", "LibreOffice Writer"),
    ("writer", "LibreOffice Writer"),
    ("calc", "Calculator"),
    ("lo calc", "LibreOffice Calc"),
    ("spreadsheet", "LibreOffice Calc"),
    ("cale", "Calendar"),
    ("gimp", "GNU Image Manipulation Program"),
    ("photoshop", "GNU Image Manipulation Program"),
    ("kpxc", "KeePassXC"),
    ("pass", "Passwords and Keys"),
    ("sysmon", "System Monitor"),
    ("settings", "Settings"),
    ("music", "Music"),
    ("vlc", "VLC media player"),
    ("disks", "Disks"),
    ("dua", "Disk Usage Analyzer"),
    ("scan", "Document Scanner"),
    ("idea", "IntelliJ IDEA Community Edition"),
    ("torrent", "qBittorrent"),
    ("vbox", "VirtualBox"),
    ("vmm", "Virtual Machine Manager"),
    ("wifi", "Wi-Fi"),
    ("wi fi", "Wi-Fi"),
    ("0ad", "0 A.D."),
    ("7z", "7-Zip"),
    ("r", "R"),
    ("email", "Thunderbird"),
    ("  steam ", "Steam"),
    // Accents, width and invisible marks.
    ("deja", "Déjà Dup Backups"),
    ("grossen", "Größenändern"),
    ("zoom", "Ｚｏｏｍ"),
    ("ｓｌａｃｋ", "Slack"),
    ("sig\u{200b}nal", "Signal"),
    // One slip.
    ("fierfox", "Firefox"),
    ("thunderbrid", "Thunderbird"),
    ("spotofy", "Spotify"),
    ("discorrd", "Discord"),
    // Other scripts, as themselves and from a Latin keyboard.
    ("たーみなる", "ターミナル"),
    ("taminaru", "ターミナル"),
    ("ta-minaru", "ターミナル"),
    ("taamina", "ターミナル"),
    ("kensaku", "ファイル検索"),
    ("fairu", "ファイル検索"),
    ("settei", "設定"),
    ("sheding", "設定"),
    ("tokyo", "東京の写真"),
    ("toukyounoshashin", "東京の写真"),
    ("weixin", "微信"),
    ("wyy", "网易云音乐"),
    ("yinyue", "网易云音乐"),
    ("яндекс", "Яндекс Браузер"),
    ("yandeks", "Яндекс Браузер"),
    ("brauzer", "Яндекс Браузер"),
    ("kalkulyator", "Калькулятор Щедрый"),
    ("shchedryj", "Калькулятор Щедрый"),
];

fn found(query: &Query) -> Vec<&'static str> {
    let apps: Vec<Vec<&str>> =
        APPS.trim().lines().map(|it| it.split('|').map(str::trim).collect()).collect();
    let words = |app: &Vec<&str>| {
        app.get(2).iter().flat_map(|it| it.split(' ')).map(String::from).collect()
    };
    let keywords: Vec<Vec<String>> = apps.iter().map(words).collect();
    let index = Index::new(apps.iter().zip(&keywords).map(|(app, keywords)| Entry {
        id: app[0],
        title: app[0],
        subtitle: app.get(1).copied(),
        keywords,
        ..Entry::default()
    }));
    index.search(query, &Learned::default(), 0).into_iter().map(|at| apps[at][0]).collect()
}

#[test]
fn the_app_that_is_meant_comes_first() {
    let first = |query| found(&Query::new(query)).first().copied().unwrap_or("nothing");
    let wrong = MEANT.iter().filter(|(query, meant)| first(query) != *meant);
    let wrong: Vec<_> = wrong.map(|(query, _)| format!("{query}: {}", first(query))).collect();
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn a_match_nearer_the_start_of_a_word_ranks_higher() {
    let all = found(&Query::new("term"));
    let place = |title| all.iter().position(|it| *it == title).unwrap();
    assert!(place("Terminal") < place("XTerm") && place("XTerm") < place("lxterminal"));
}

#[test]
fn nonsense_finds_nothing() {
    for query in ["qqqq", "zxcvb", "firefoxes and more", "…", "\u{0}"] {
        assert_eq!(found(&Query::new(query)), [""; 0], "{query}");
    }
}

#[test]
fn sensitivity_decides_how_scattered_a_match_may_be() {
    let shown = |query| {
        [Sensitivity::Low, Sensitivity::Medium, Sensitivity::High]
            .map(|it| found(&Query::new(query).sensitivity(it)).contains(&"Thunderbird"))
    };
    assert_eq!(shown("hdb"), [true, false, false]);
    assert_eq!(shown("bird"), [true, true, false]);
    assert_eq!(shown("thu"), [true, true, true]);
}

#[test]
fn a_query_typed_under_the_other_layout_is_forgiven() {
    let layouts = ["qwertyuiopasdfghjklzxcvbnm", "йцукенгшщзфывапролдячсмить"];
    let layouts = layouts.map(|keys| keys.chars().collect());
    assert_eq!(found(&Query::new("ыеуфь").layouts(&layouts))[0], "Steam");
    assert_eq!(found(&Query::new("zyltrc").layouts(&layouts))[0], "Яндекс Браузер");
}
