//! Values beside those of GNU `units` and `date`.

use std::process::Command;

use crate::copied;

fn output_of(program: &str, arguments: &[&str]) -> String {
    let output = Command::new(program).args(arguments).env_clear().env("TZ", "UTC").output();
    let output = output.unwrap_or_else(|error| panic!("install `{program}`: {error}"));
    String::from_utf8_lossy(&output.stdout).trim().into()
}

#[test]
fn every_factor_agrees_with_gnu_units() {
    // Each after the unit that it is measured in, and with its name there if that differs.
    const UNITS: [&str; 13] = [
        "m in ft yd mi nmi au ly",
        "kg oz lb stone ton=tonne mg",
        "s min hr day week year=gregorianyear",
        "m^2 acre=intacre ha sqft=ft^2",
        "m^3 l cc tsp tbsp floz cup pint quart gal ukpint=brpint ukgal=brgallon",
        "m/s kmh=km/hr mph knot",
        "m^3/s gpm l/min",
        "N lbf",
        "Pa bar psi atm mmHg inHg Torr=torr",
        "J Wh cal=cal_th BTU=btu_IT eV",
        "W hp",
        "rad=radian deg grad=gon turn",
        "bit B kB MB KiB GiB Mbit",
    ];
    for family in UNITS {
        let mut names = family.split(' ').map(|it| it.split_once('=').unwrap_or((it, it)));
        let (base, their_base) = names.next().unwrap();
        for (unit, theirs) in names {
            let ours = copied(&format!("7 {unit} to {base}")).unwrap();
            let theirs = output_of(
                "/usr/bin/units",
                &["--terse", "--digits=12", &format!("7 {theirs}"), their_base],
            );
            let [ours, theirs] =
                [ours, theirs].map(|it| it.split(' ').next().unwrap().parse::<f64>().expect(unit));
            assert!((ours / theirs - 1.0).abs() < 1e-9, "{unit}: {ours}, not {theirs}");
        }
    }
}

#[test]
fn shifts_and_zones_agree_with_date() {
    for zone in [
        "America/New_York",
        "Europe/London",
        "Asia/Kathmandu",
        "Australia/Lord_Howe",
        "America/Sao_Paulo",
    ] {
        for (start, shift) in [
            ("1999-12-31", "+ 60 days"),
            ("2027-03-01", "+ 5 weeks"),
            ("2018-11-10", "- 400 days"),
            ("2027-10-30", "+ 200 hours"),
        ] {
            let ours = copied(&format!("{start} 14:30 {zone} {shift} to unix"));
            let theirs = output_of(
                "/usr/bin/date",
                &["+%s", "-d", &format!("TZ=\"{zone}\" {shift} {start} 14:30")],
            );
            assert_eq!(ours, Some(theirs), "{start} {zone} {shift}");
        }
    }
}
