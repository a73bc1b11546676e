//! The units that there are. Factors are the exact ones of the SI brochure and NIST's SP 811.

use std::f64::consts::TAU;

use super::Dimension;

const LENGTH: Dimension = Dimension::LENGTH;
const MASS: Dimension = Dimension::MASS;
const TIME: Dimension = Dimension::TIME;
const TEMPERATURE: Dimension = Dimension::TEMPERATURE;
const ANGLE: Dimension = Dimension::ANGLE;
const DATA: Dimension = Dimension::DATA;
const PIXELS: Dimension = Dimension::PIXELS;
const POWER: Dimension = Dimension::POWER;
const PRESSURE: Dimension = Dimension::PRESSURE;
const AREA: Dimension = Dimension::of([2, 0, 0, 0]);
const VOLUME: Dimension = Dimension::VOLUME;
const SPEED: Dimension = LENGTH.per(TIME);
const FORCE: Dimension = Dimension::of([1, 1, -2, 0]);
const ENERGY: Dimension = Dimension::of([2, 1, -2, 0]);
const VOLTAGE: Dimension = POWER.per(Dimension::CURRENT);
const RESISTANCE: Dimension = VOLTAGE.per(Dimension::CURRENT);
const CHARGE: Dimension = Dimension::of([0, 0, 1, 1]);
const FREQUENCY: Dimension = Dimension::NONE.per(TIME);

/// Each with what a mistake calls it, its usual unit and its badge.
pub const DIMENSIONS: &[(Dimension, &str, &str, &str)] = &[
    (Dimension::NONE, "a number", "", "Result"),
    (LENGTH, "a length", "m", "Length"),
    (MASS, "a mass", "kg", "Mass"),
    (TIME, "a time", "s", "Time"),
    (TEMPERATURE, "a temperature", "", "Temperature"),
    (ANGLE, "an angle", "rad", "Angle"),
    (DATA, "an amount of data", "MB", "Data"),
    (PIXELS, "pixels", "px", "Pixels"),
    (Dimension::MONEY, "money", "", "Money"),
    (Dimension::CURRENT, "a current", "A", "Current"),
    (AREA, "an area", "m²", "Area"),
    (VOLUME, "a volume", "m³", "Volume"),
    (VOLUME.per(TIME), "a flow", "", "Flow"),
    (SPEED, "a speed", "m/s", "Speed"),
    (SPEED.per(TIME), "an acceleration", "m/s²", "Acceleration"),
    (FORCE, "a force", "N", "Force"),
    (PRESSURE, "a pressure", "Pa", "Pressure"),
    (ENERGY, "an energy", "J", "Energy"),
    (POWER, "a power", "W", "Power"),
    (VOLTAGE, "a voltage", "V", "Voltage"),
    (RESISTANCE, "a resistance", "Ω", "Resistance"),
    (CHARGE, "a charge", "coulomb", "Charge"),
    (FREQUENCY, "a frequency", "Hz", "Frequency"),
    (Dimension::MONEY.per(TIME), "a rate of pay", "", "Rate"),
    (DATA.per(TIME), "a data rate", "MB/s", "Data Rate"),
    (PIXELS.per(LENGTH), "a pixel density", "ppi", "Pixel Density"),
];

/// By the letter that [`UNITS`] has for them. Digits stand for the binary ones.
pub const PREFIXES: &[(char, &str, &str, f64)] = &[
    ('n', "n", "nano", 1e-9),
    ('u', "µ", "micro", 1e-6),
    ('m', "m", "milli", 1e-3),
    ('c', "c", "centi", 1e-2),
    ('d', "d", "deci", 1e-1),
    ('h', "h", "hecto", 1e2),
    ('k', "k", "kilo", 1e3),
    ('M', "M", "mega", 1e6),
    ('G', "G", "giga", 1e9),
    ('T', "T", "tera", 1e12),
    ('P', "P", "peta", 1e15),
    ('1', "Ki", "kibi", 1024.0),
    ('2', "Mi", "mebi", (1u64 << 20) as f64),
    ('3', "Gi", "gibi", (1u64 << 30) as f64),
    ('4', "Ti", "tebi", (1u64 << 40) as f64),
    ('5', "Pi", "pebi", (1u64 << 50) as f64),
];

const INCH: f64 = 0.0254;
const POUND: f64 = 0.453_592_37;
const GRAVITY: f64 = 9.806_65;
const GALLON: f64 = 231.0 * INCH * INCH * INCH;
const UK_GALLON: f64 = 4.546_09e-3;
const DAY: f64 = 86_400.0;
const YEAR: f64 = 365.2425 * DAY;

/// Symbols, names in the plural, prefixes, dimension and scale. The first symbol and name are shown.
/// Where two are spelt alike but for their case, the earlier has the other spellings too.
pub const UNITS: &[(&str, &str, &str, Dimension, f64)] = &[
    ("m", "meters,metres", "numcdkM", LENGTH, 1.0),
    ("in \" ″ ”", "inches,inch", "", LENGTH, INCH),
    ("ft ' ′ ’", "feet,foot", "", LENGTH, 12.0 * INCH),
    ("yd yds", "yards", "", LENGTH, 36.0 * INCH),
    ("mi", "miles", "", LENGTH, 63_360.0 * INCH),
    ("nmi NM", "nautical miles", "", LENGTH, 1852.0),
    ("au", "astronomical units", "", LENGTH, 149_597_870_700.0),
    ("ly", "light years,lightyears", "", LENGTH, 9_460_730_472_580_800.0),
    ("g", "grams,grammes", "umkM", MASS, 1e-3),
    ("mcg", "micrograms", "", MASS, 1e-9),
    ("kg kgs", "kilograms,kilos", "", MASS, 1.0),
    ("oz", "ounces", "", MASS, POUND / 16.0),
    ("lb lbs", "pounds", "", MASS, POUND),
    ("st", "stones", "", MASS, 14.0 * POUND),
    ("ct", "carats", "", MASS, 2e-4),
    ("ozt", "troy ounces", "", MASS, POUND * 480.0 / 7000.0),
    ("t", "tons,tonnes,metric tons", "", MASS, 1e3),
    ("°C C ℃ degC", "celsius,centigrade,degrees celsius,degrees c,deg c,° c", "", TEMPERATURE, 1.0),
    (
        "°F F ℉ degF",
        "fahrenheit,degrees fahrenheit,degrees f,deg f,° f",
        "",
        TEMPERATURE,
        5.0 / 9.0,
    ),
    ("K", "kelvins", "", TEMPERATURE, 1.0),
    ("s sec secs", "seconds", "num", TIME, 1.0),
    ("min mins", "minutes", "", TIME, 60.0),
    ("hr h hrs", "hours", "", TIME, 3600.0),
    ("day d", "days", "", TIME, DAY),
    ("wk wks", "weeks", "", TIME, 7.0 * DAY),
    ("month mo", "months", "", TIME, YEAR / 12.0),
    ("yr yrs y", "years", "", TIME, YEAR),
    ("workday", "workdays,work days,businessdays,business days", "", TIME, 8.0 * 3600.0),
    ("acre ac", "acres", "", AREA, 43_560.0 * 144.0 * INCH * INCH),
    ("ha", "hectares", "", AREA, 1e4),
    ("ft² sqft", "square feet", "", AREA, 144.0 * INCH * INCH),
    ("m² sqm", "square meters", "", AREA, 1.0),
    ("L l", "liters,litres", "umcdh", VOLUME, 1e-3),
    ("cc", "cubic centimeters", "", VOLUME, 1e-6),
    ("tsp", "teaspoons", "", VOLUME, GALLON / 768.0),
    ("tbsp", "tablespoons", "", VOLUME, GALLON / 256.0),
    ("fl_oz floz", "fluid ounces", "", VOLUME, GALLON / 128.0),
    ("cup", "cups", "", VOLUME, GALLON / 16.0),
    ("pint", "pints", "", VOLUME, GALLON / 8.0),
    ("qt", "quarts", "", VOLUME, GALLON / 4.0),
    ("gal", "gallons", "", VOLUME, GALLON),
    ("ukpint", "imperial pints,uk pints,ukpints", "", VOLUME, UK_GALLON / 8.0),
    ("ukgal", "imperial gallons,uk gallons", "", VOLUME, UK_GALLON),
    ("mpg", "miles per gallon", "", LENGTH.per(VOLUME), 63_360.0 * INCH / GALLON),
    ("L/100km", "liters per 100 km", "", AREA, 1e-8),
    ("gpm", "gallons per minute", "", VOLUME.per(TIME), GALLON / 60.0),
    ("km/h kmh kph kmph", "kilometers per hour", "", SPEED, 1.0 / 3.6),
    ("mph", "miles per hour", "", SPEED, 63_360.0 * INCH / 3600.0),
    ("knot kt kts", "knots", "", SPEED, 1852.0 / 3600.0),
    ("N", "newtons", "k", FORCE, 1.0),
    ("lbf", "pounds-force,pound force", "", FORCE, POUND * GRAVITY),
    ("Pa", "pascals", "hkMGm", PRESSURE, 1.0),
    ("bar", "bars", "m", PRESSURE, 1e5),
    ("psi", "pounds per square inch", "", PRESSURE, POUND * GRAVITY / (INCH * INCH)),
    ("atm", "atmospheres", "", PRESSURE, 101_325.0),
    ("mmHg", "millimeters of mercury", "", PRESSURE, 133.322_387_415),
    ("inHg", "inches of mercury", "", PRESSURE, 25.4 * 133.322_387_415),
    ("Torr", "torr", "", PRESSURE, 101_325.0 / 760.0),
    ("J", "joules", "kMGm", ENERGY, 1.0),
    ("Wh", "watt-hours,watt hours", "kMGTm", ENERGY, 3600.0),
    ("cal", "calories", "k", ENERGY, 4.184),
    ("Cal", "kilocalories", "", ENERGY, 4184.0),
    ("Nm", "newton meters", "", ENERGY, 1.0),
    (
        "ft·lb ftlb lbft",
        "foot-pounds,foot pounds,ft lb,lb ft",
        "",
        ENERGY,
        12.0 * INCH * POUND * GRAVITY,
    ),
    ("BTU", "British thermal units,btus", "", ENERGY, 1_055.055_852_62),
    ("eV", "electronvolts", "kMGm", ENERGY, 1.602_176_634e-19),
    ("W", "watts", "umkMGT", POWER, 1.0),
    ("hp", "horsepower", "", POWER, 550.0 * 12.0 * INCH * POUND * GRAVITY),
    ("V", "volts", "umkM", VOLTAGE, 1.0),
    ("A", "amperes,amps", "umkM", Dimension::CURRENT, 1.0),
    ("Ω \u{2126} ohm", "ohms", "kMm", RESISTANCE, 1.0),
    ("Ah", "amp-hours,amp hours", "m", CHARGE, 3600.0),
    ("coulomb", "coulombs", "", CHARGE, 1.0),
    ("Hz", "hertz", "kMGTm", FREQUENCY, 1.0),
    ("rpm", "revolutions per minute", "", FREQUENCY, 1.0 / 60.0),
    ("deg °", "degrees", "", ANGLE, TAU / 360.0),
    ("rad", "radians", "", ANGLE, 1.0),
    ("grad", "gradians", "", ANGLE, TAU / 400.0),
    ("turn", "turns", "", ANGLE, TAU),
    ("B", "bytes", "kMGTP12345", DATA, 8.0),
    ("bit b", "bits", "kMGTP123", DATA, 1.0),
    ("bps", "bits per second", "kMGT", DATA.per(TIME), 1.0),
    ("B/s Bps", "bytes per second", "kMGT", DATA.per(TIME), 8.0),
    ("KB/s KBps", "kilobytes per second", "", DATA.per(TIME), 8e3),
    ("Kb", "kilobits", "", DATA, 1e3),
    ("px", "pixels", "", PIXELS, 1.0),
    ("rem", "rems", "", PIXELS, 16.0),
    ("em", "ems", "", PIXELS, 16.0),
    ("pt", "points", "", PIXELS, 96.0 / 72.0),
    ("ppi dpi", "pixels per inch", "", PIXELS.per(LENGTH), 1.0 / INCH),
];

/// This is bytes, as most people mean it, though bits have that exact spelling.
pub const BYTES_ALL_THE_SAME: &str = "kb";

/// What is added to a reading before it is scaled.
pub const ZEROS: [(&str, f64); 2] = [("°C", 273.15), ("°F", 459.67)];
