use deskhand_core::{
    command::Args,
    testing::{TestHost, WebServer},
};
use deskhand_desktop::Offer;

use super::*;
use crate::{card::Calculator, conventions::Conventions};

const BANK: &str = r#"<gesmes:Envelope xmlns:gesmes="http://www.gesmes.org/xml/2002-08-01"><Cube>
    <Cube time='2027-03-10'><Cube currency='USD' rate='1.25'/><Cube currency='GBP' rate='0'/><Cube currency='CHF' rate='-1'/></Cube>
    <Cube time='2027-03-09'><Cube currency='USD' rate='9'/></Cube></Cube></gesmes:Envelope>"#;
const COINS: &str =
    r#"{"data":{"currency":"USD","rates":{"EUR":"0.8","USD":"1","BTC":"0.00001"}}}"#;

/// With a config that names it.
fn serve(bank: &'static str) -> (String, WebServer) {
    let server = WebServer::start(move |path| if path == "/bank" { bank } else { COINS });
    let url = &server.url;
    (
        format!(
            "[calculator]\ndecimal = 'point'\nrates_url = '{url}/bank'\ncoins_url = '{url}/coins'\n"
        ),
        server,
    )
}

/// Once the rates have come, if it needs any.
fn shown(test: &TestHost, query: &str) -> String {
    let title = || test.host.service::<Calculator>().card(query).unwrap().row.title;
    test.wait_until("the rates", || !title().starts_with("Getting"));
    title()
}

#[test]
fn a_feed_is_fetched_once_it_is_needed_and_then_kept_for_a_day() {
    let (config, server) = serve(BANK);
    let test = TestHost::start(&[FEATURE], &config);
    assert_eq!([shown(&test, "1+1"), shown(&test, "$5 * 2")], ["2", "10.00 USD"]);
    assert_eq!(server.asked().len(), 0);
    assert_eq!(shown(&test, "8 eur to usd"), "10.00 USD");
    assert_eq!(server.asked(), ["/bank"]);
    assert_eq!(shown(&test, "1 btc to eur"), "80,000.00 EUR");

    let test = test.restart(&[FEATURE]);
    assert_eq!(shown(&test, "8 eur to usd"), "10.00 USD");
    assert_eq!(server.asked(), ["/bank", "/coins"]);

    let file = test.host.paths.cache.join("rates-1.json");
    let mut stored: serde_json::Value =
        serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    (stored["fetched"], stored["rates"]["USD"]) = (0.into(), 2.into());
    std::fs::write(file, stored.to_string()).unwrap();
    let test = test.restart(&[FEATURE]);
    test.wait_until("the new rate", || shown(&test, "8 eur to usd") == "10.00 USD");
    assert_eq!(server.asked().len(), 3);
}

#[test]
fn a_bad_rate_or_feed_gives_no_amount_and_is_not_asked_again_at_once() {
    let test = TestHost::start(&[FEATURE], &serve(BANK).0);
    assert_eq!(
        [shown(&test, "1 gbp to eur"), shown(&test, "1 chf to eur")],
        ["No rate is published for GBP", "No rate is published for CHF"]
    );
    assert!(test.host.service::<Calculator>().card("1 gbp to eur").unwrap().actions.is_empty());

    let (config, server) = serve("<html>Sign in to use this network</html>");
    let test = TestHost::start(&[FEATURE], &config);
    for _ in 0..2 {
        assert!(shown(&test, "1 jpy to eur").contains("holds no rates"));
    }
    assert_eq!(server.asked(), ["/bank", "/coins"]);
}

#[test]
fn with_fetching_off_only_what_is_on_disk_is_used() {
    let (config, server) = serve(BANK);
    let test = TestHost::start(&[FEATURE], &config);
    let alone = Standalone::new(&test.host.config, &test.host.paths.cache);
    assert_eq!(alone.answer("800 eur to usd"), Some(Ok("1000.00 USD".into())));
    test.write_config(&(config + "fetch_rates = false"));
    let test = test.restart(&[FEATURE]);
    assert_eq!(
        [shown(&test, "8 eur to usd"), shown(&test, "1 btc to eur")],
        ["10.00 USD", "No rate for BTC: fetch_rates is off"]
    );
    assert_eq!(server.asked(), ["/bank"]);
}

#[test]
fn copied_answers_are_kept_and_can_be_found_and_deleted() {
    let test = TestHost::start(&[FEATURE], "calculator.decimal = 'comma'");
    for query in ["2^20", "1,5*3", "2^20"] {
        test.act(&test.host.service::<Calculator>().card(query).unwrap().actions[0], "").unwrap();
    }
    assert_eq!(*test.desktop.clipboard.borrow(), Offer::text("1048576"));

    let test = test.restart(&[FEATURE]);
    test.call("calc.history", Args::default(), false).unwrap();
    let mut screen = test.palette.opened.borrow_mut().pop().unwrap().screen;
    let titles = |screen: &mut Box<dyn deskhand_core::screen::Screen>, query| {
        let count = screen.search(query, 0).iter().map(|it| it.rows).sum();
        Vec::from_iter((0..count).map(|at| screen.row(at).title))
    };
    assert_eq!(titles(&mut screen, "2^2"), ["4", "1.048.576"]);
    assert_eq!(titles(&mut screen, ""), ["1.048.576", "4,5"]);
    test.act(screen.actions(Some(0)).iter().find(|it| it.title == "Delete").unwrap(), "").unwrap();
    assert!(test.call("calc.clear", Args::default(), false).is_err());
    assert_eq!(titles(&mut screen, ""), ["4,5"]);
}

#[test]
fn each_category_of_the_locale_decides_its_own_part() {
    let described = |locales| {
        let Conventions { numbers, is_day_first, has_24_hours, currency, .. } =
            Conventions::of(locales);
        format!(
            "{}{} {} {is_day_first} {has_24_hours} {currency}",
            numbers.group, numbers.decimal, numbers.group_size
        )
    };
    assert_eq!(described(["C"; 3]), ",. 3 false false USD");
    assert_eq!(described(["de_DE", "en_US", "en_GB"]), "., 3 false false GBP");
    assert_eq!(described(["en_IN", "fr_FR", "ja_JP"]), ",. 2 true true JPY");
}
