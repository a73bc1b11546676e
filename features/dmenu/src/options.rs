//! The flags of dmenu and of `rofi -dmenu`, which have one dash whatever their length.

use std::path::PathBuf;

use deskhand_core::{Error, Result, chords::alt};
use deskhand_desktop::{Chord, Key, closest};
use deskhand_search::{Case, Matching};

pub const HELP: &str = "\
Enter prints the selected line, or the query if none matches. Shift+Enter prints the query.
Ctrl+Enter prints the line and stays open. Tab copies it into the query. Esc exits with 1.

  -p PROMPT          shown in the empty field
  -mesg TEXT         shown above the lines
  -i                 ignore case and accents
  -matching METHOD   normal, fuzzy or prefix; regex and glob count as normal
  -filter TEXT       start with this query
  -select TEXT       start on the first line that holds this
  -selected-row N    start on this line, from 0
  -format FORMAT     s line, p without markup, q quoted, i index, d index from 1,
                     f query, F quoted query
  -no-custom         accept only a line of the input (also -only-match)
  -multi-select      Shift+Enter marks lines, and Enter prints them all
  -password          hide the query (also -P)
  -markup-rows       drop Pango markup from the lines
  -sep CHARACTER     what ends a line
  -input FILE        read this instead of standard input
  -auto-select       answer as soon as one line is left
  -display-columns N,M  show only these columns, from 1
  -display-column-separator TEXT  what divides them, if not a tab
  -kb-custom-N KEY   print the line and exit with 9 + N; Alt+1 to Alt+9 unless set

A line may end in \\0NAME\\x1fVALUE, with the names icon, meta, display and nonselectable.
Flags for fonts, colours and position are accepted and ignored.";

/// Flags that only change a look, by whether they take a value.
const IGNORED: &str = "-b -f -c -dmenu -show-icons -sync -sort -markup -normal-window \
    -fixed-num-lines -hide-scrollbar -click-to-exit -hover-select -steal-focus -cycle -x11 \
    -keep-right -disable-history";
const IGNORED_WITH_VALUE: &str = "-h -l -m -w -fn -nb -nf -sb -sf -nhb -nhf -shb -shf -bw -x -y -z \
    -a -u -lines -width -location -monitor -font -theme -theme-str -config -columns -padding -eh \
    -xoffset -yoffset -dpi -icon-theme -window-title -sorting-method -async-pre-read -pid \
    -scroll-method -ellipsize-mode -ballot-selected-str -ballot-unselected-str";
const IGNORED_FAMILIES: [&str; 4] = ["-kb-", "-me-", "-ml-", "-color-"];

#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    pub(crate) prompt: String,
    pub(crate) message: Option<String>,
    pub(crate) case: Case,
    pub(crate) matching: Matching,
    pub(crate) filter: String,
    pub(crate) select: Option<String>,
    pub(crate) selected_row: usize,
    pub(crate) format: String,
    pub(crate) only_match: bool,
    pub(crate) multi_select: bool,
    pub(crate) password: bool,
    pub(crate) markup: bool,
    pub(crate) separator: u8,
    pub(crate) auto_select: bool,
    pub(crate) columns: Vec<usize>,
    pub(crate) column_separator: String,
    /// With the exit code of each.
    pub(crate) custom_keys: Vec<(Chord, u8)>,
    pub input: Option<PathBuf>,
}

impl Options {
    pub fn parse(arguments: &[String]) -> Result<Self> {
        let mut options = Self {
            prompt: String::new(),
            message: None,
            case: Case::Sensitive,
            matching: Matching::Words,
            filter: String::new(),
            select: None,
            selected_row: 0,
            format: "s".into(),
            only_match: false,
            multi_select: false,
            password: false,
            markup: false,
            separator: b'\n',
            auto_select: false,
            columns: Vec::new(),
            column_separator: "\t".into(),
            custom_keys: ('1'..='9').map(|digit| alt(Key::Char(digit))).zip(10..).collect(),
            input: None,
        };
        let mut arguments = arguments.iter();
        while let Some(flag) = arguments.next() {
            let lacking = || Error::wrong_call(format!("`{flag}` needs a value"));
            options.take(flag, || arguments.next().cloned().ok_or_else(lacking))?;
        }
        Ok(options)
    }

    fn take(&mut self, flag: &str, mut value: impl FnMut() -> Result<String>) -> Result<()> {
        let takes = |what: &str| Error::wrong_call(format!("`{flag}` takes {what}"));
        let is_among = |flags: &str| flags.split_whitespace().any(|known| known == flag);
        let custom = flag.strip_prefix("-kb-custom-").and_then(|number| number.parse::<u8>().ok());
        match flag {
            "-p" => self.prompt = value()?,
            "-mesg" => self.message = Some(value()?),
            "-i" | "-no-case-sensitive" => self.case = Case::Insensitive,
            "-case-sensitive" => self.case = Case::Sensitive,
            "-filter" => self.filter = value()?,
            "-select" => self.select = Some(value()?),
            "-selected-row" => self.selected_row = value()?.parse().unwrap_or_default(),
            "-format" => self.format = value()?,
            "-no-custom" | "-only-match" => self.only_match = true,
            "-multi-select" => self.multi_select = true,
            "-password" | "-P" => self.password = true,
            "-markup-rows" => self.markup = true,
            "-auto-select" => self.auto_select = true,
            "-display-column-separator" => self.column_separator = value()?.replace("\\t", "\t"),
            "-display-columns" => {
                let numbers = value()?.split(',').map(str::parse).collect::<Result<_, _>>();
                self.columns = numbers.map_err(|_| takes("numbers, as in `2,3`"))?;
            }
            "-input" => self.input = Some(value()?.into()),
            "-matching" => {
                self.matching = match value()?.as_str() {
                    "normal" | "regex" | "glob" => Matching::Words,
                    "fuzzy" => Matching::Fuzzy,
                    "prefix" => Matching::Prefix,
                    _ => return Err(takes("`normal`, `fuzzy` or `prefix`")),
                }
            }
            "-sep" => {
                self.separator = match value()?.as_bytes() {
                    b"\\n" => b'\n',
                    b"\\t" => b'\t',
                    b"\\0" | b"" => 0,
                    [byte] => *byte,
                    _ => return Err(takes("one ASCII character")),
                }
            }
            _ if let Some(number @ 1..=19) = custom => {
                for key in value()?.split(',').filter(|key| !key.is_empty()) {
                    let chord = key.parse().map_err(|why| takes(&format!("a key: {why}")))?;
                    self.custom_keys.insert(0, (chord, 9 + number));
                }
            }
            _ if is_among(IGNORED) || flag.starts_with("-no-") => {}
            _ if is_among(IGNORED_WITH_VALUE)
                || IGNORED_FAMILIES.iter().any(|family| flag.starts_with(family)) =>
            {
                value()?;
            }
            _ => {
                let known = HELP.split_whitespace().filter(|word| word.starts_with('-'));
                let advice = closest(flag, known).map_or_else(
                    || "`deskhand dmenu --help` lists them".into(),
                    |known| format!("did you mean `{known}`?"),
                );
                return Err(Error::wrong_call(format!("There is no flag `{flag}`; {advice}")));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Options> {
        Options::parse(&line.split_whitespace().map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn flags_for_the_look_change_nothing() {
        let dmenu = "-b -f -l 20 -m 0 -fn mono-10 -nb #222 -nf #bbb -sb #057 -sf #eee -w 0x1";
        let rofi = "-dmenu -theme x -no-fixed-num-lines -kb-cancel Escape -width -30 -show-icons";
        assert_eq!(parse(dmenu), parse(""));
        assert_eq!(parse(rofi), parse(""));
    }

    #[test]
    fn a_value_may_look_like_a_flag() {
        let options = parse("-p -i").unwrap();
        assert_eq!((options.prompt.as_str(), options.case), ("-i", Case::Sensitive));
    }

    #[test]
    fn a_wrong_flag_is_named() {
        let complaint = |line| parse(line).unwrap_err().message;
        assert_eq!(complaint("-p"), "`-p` needs a value");
        assert_eq!(complaint("-fromat i"), "There is no flag `-fromat`; did you mean `-format`?");
        assert_eq!(complaint("-matching best"), "`-matching` takes `normal`, `fuzzy` or `prefix`");
    }
}
