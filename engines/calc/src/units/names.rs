//! From what is typed to a unit. The exact case is tried first.

use std::sync::LazyLock;

use arrayvec::ArrayString;
use rustc_hash::FxHashMap;

use super::{
    Atom, Dimension, currencies,
    table::{BYTES_ALL_THE_SAME, PREFIXES, UNITS, ZEROS},
};

static NAMES: LazyLock<Names> = LazyLock::new(Names::gather);

/// The maps hold positions among the atoms.
#[derive(Default)]
struct Names {
    atoms: Vec<Atom>,
    symbols: FxHashMap<Box<str>, u16>,
    /// Symbols and names in lower case.
    folded: FxHashMap<Box<str>, u16>,
}

pub fn by_symbol(symbol: &str) -> Option<&'static Atom> {
    NAMES.symbols.get(symbol).map(|at| &NAMES.atoms[usize::from(*at)])
}

/// A symbol, or a name in the singular or the plural.
pub fn named(written: &str) -> Option<&'static Atom> {
    by_symbol(written).or_else(|| {
        let mut folded = ArrayString::<48>::new();
        written.chars().flat_map(char::to_lowercase).try_for_each(|it| folded.try_push(it)).ok()?;
        NAMES.folded.get(&*folded).map(|at| &NAMES.atoms[usize::from(*at)])
    })
}

impl Names {
    fn gather() -> Self {
        let mut all = Self::default();
        for &(symbols, names, prefixes, dimension, scale) in UNITS {
            let prefixes =
                prefixes.chars().filter_map(|letter| PREFIXES.iter().find(|it| it.0 == letter));
            for &(_, short, long, factor) in [&(' ', "", "", 1.0)].into_iter().chain(prefixes) {
                let shorts: &[&str] = if short == "µ" { &["µ", "μ", "u"] } else { &[short] };
                let symbols = shorts.iter().flat_map(|short| {
                    symbols.split(' ').map(move |it| [short, it].concat().replace('_', " "))
                });
                let names = names.split(',').map(|it| [long, it].concat());
                all.add(symbols.collect(), names.collect(), dimension, scale * factor);
            }
        }
        all.symbols.remove(BYTES_ALL_THE_SAME);
        let official = Vec::from_iter(currencies::official());
        let official = official.iter().map(|it| (it.code(), it.name()));
        for (code, name) in official.chain(currencies::COINS.iter().copied()) {
            let usual = currencies::USUAL_NAMES
                .iter()
                .filter(|it| it.0 == code)
                .flat_map(|it| it.1.split(','));
            let names =
                [name.into(), format!("{name}s")].into_iter().chain(usual.map(String::from));
            all.add(vec![code.into()], names.collect(), Dimension::MONEY, 1.0);
        }
        all
    }

    fn add(&mut self, symbols: Vec<String>, names: Vec<String>, dimension: Dimension, scale: f64) {
        let at = self.atoms.len() as u16;
        let singulars = names
            .iter()
            .filter(|it| it.len() > 3 && *it != "celsius")
            .filter_map(|it| it.strip_suffix('s'));
        for spelling in symbols.iter().chain(&names).map(String::as_str).chain(singulars) {
            self.folded.entry(spelling.to_lowercase().into()).or_insert(at);
        }
        for symbol in &symbols {
            self.symbols.entry(symbol.as_str().into()).or_insert(at);
        }
        let zero = ZEROS.iter().find(|it| it.0 == symbols[0]).map_or(0.0, |it| it.1);
        let name = names[0][..1].to_uppercase() + &names[0][1..];
        self.atoms.push(Atom { symbol: symbols[0].clone(), name, dimension, scale, zero });
    }
}
