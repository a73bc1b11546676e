//! ISO 4217's currencies come from a library. Here is what people call them, and the coins.

use iso_currency::Currency;

/// For those whose sign or name is shared, or is not the last word of the official one.
pub const USUAL_NAMES: &[(&str, &str)] = &[
    ("USD", "$,US$,dollars,us dollars"),
    ("EUR", "€,euros"),
    ("GBP", "£,british pounds,pounds sterling,sterling"),
    ("JPY", "¥,yen"),
    ("CNY", "yuan,renminbi,rmb,chinese yuan"),
    ("CHF", "francs"),
    ("MXN", "pesos"),
    ("INR", "₹,rupees"),
    ("KRW", "₩,won,korean won"),
    ("RUB", "₽,rubles,roubles"),
    ("TRY", "₺,lira"),
    ("BRL", "R$,reais"),
    ("CAD", "C$,CA$"),
    ("AUD", "A$,AU$"),
    ("NZD", "NZ$"),
    ("HKD", "HK$"),
    ("SGD", "S$"),
    ("ILS", "₪,shekels"),
    ("PLN", "zł,zloty,zlotys,polish zloty"),
    ("UAH", "₴,hryvnias"),
    ("THB", "฿,baht"),
    ("VND", "₫,dong"),
    ("PHP", "₱"),
    ("NGN", "₦,naira"),
    ("CZK", "Kč,korunas"),
    ("HUF", "forints"),
    ("ZAR", "rand"),
    ("IDR", "rupiah"),
    ("MYR", "ringgit"),
    ("AED", "dirhams"),
    ("SEK", "kronor,swedish krona,swedish kronor"),
    ("NOK", "norwegian kroner"),
    ("DKK", "danish kroner"),
    ("BTC", "₿,bitcoins"),
    ("ETH", "ether"),
];

pub const COINS: &[(&str, &str)] = &[
    ("BTC", "Bitcoin"),
    ("ETH", "Ethereum"),
    ("USDT", "Tether"),
    ("USDC", "USD Coin"),
    ("SOL", "Solana"),
    ("XRP", "XRP"),
    ("ADA", "Cardano"),
    ("DOGE", "Dogecoin"),
    ("LTC", "Litecoin"),
    ("BCH", "Bitcoin Cash"),
];

pub fn official() -> impl Iterator<Item = Currency> {
    (1..1000)
        .filter_map(Currency::from_numeric)
        .filter(|it| it.is_superseded().is_none() && !it.is_special())
}

/// By its two letters in ISO 3166.
pub fn currency_of_country(country: &str) -> Option<&'static str> {
    let is_used_there = |it: &Currency| {
        !it.is_fund() && it.used_by().iter().any(|user| user.to_string() == country)
    };
    // One that the country has to itself comes before one that it also takes.
    official()
        .filter(is_used_there)
        .min_by_key(|it| !it.code().starts_with(country))
        .map(|it| it.code())
}

/// Such a word is taken for money only in a query that says `to` or `in`.
pub fn is_a_word_too(written: &str) -> bool {
    const WORDS: &str =
        "all try top mad gel pen bob sos mop bam rub amd php cop ada sol won rand dong doge";
    WORDS.split(' ').any(|word| word.eq_ignore_ascii_case(written))
        && written.contains(char::is_lowercase)
}
