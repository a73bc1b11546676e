use std::fs;

use deskhand_core::storage::{Store, Stored, write_atomically};
use serde::Serialize;

use crate::*;

#[derive(Default, Serialize, Deserialize)]
struct Count(u32);

impl Stored for Count {
    const NAME: &str = "count";
    const VERSION: u32 = 1;
}

#[test]
fn the_last_of_many_updates_is_what_is_kept() {
    let test = start("");
    let store = Store::<Count>::open(&test.host);
    (0..20).for_each(|_| store.update(|count| count.0 += 1));
    assert_eq!(Store::<Count>::open(&test.restart(&[]).host).get().0, 20);
}

#[test]
fn a_file_from_a_newer_version_is_left_untouched() {
    let test = start("");
    let (file, newer) = (test.host.paths.state.join("count.json"), br#"{"version":2,"data":7}"#);
    write_atomically(&file, newer).unwrap();
    Store::<Count>::open(&test.host).update(|count| count.0 += 1);
    test.host.storage.flush();
    assert_eq!(fs::read(file).unwrap(), newer);
    assert!(test.palette.last_notice().contains("newer Deskhand"));
}
