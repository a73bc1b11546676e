//! The order of entries that nothing else tells apart: kind, then natural name order.

use super::Entry;
use super::store::{Store, with_cells};
use crate::text::cell::Cell;

/// The positions of `entries`, in order.
pub fn by_kind_and_name(entries: &[Entry], store: &Store) -> Vec<u32> {
    let mut keys = Vec::new();
    let mut bounds = vec![0];
    for (position, entry) in entries.iter().enumerate() {
        keys.push(entry.kind);
        with_cells!(store.text(&store.fields(position)[0]), |title| push_name(title, &mut keys));
        bounds.push(keys.len());
    }
    let key = |position: usize| &keys[bounds[position]..bounds[position + 1]];
    // Most comparisons end within the key's head, which is at hand as one number.
    let head = |position: usize| {
        let mut head = [0; 8];
        head.iter_mut().zip(key(position)).for_each(|(to, &from)| *to = from);
        u64::from_be_bytes(head)
    };
    let tie = |position: usize| (!store.has_alias(position), entries[position].id, position);
    let mut order: Vec<_> = (0..entries.len()).map(|position| (head(position), position)).collect();
    order.sort_unstable_by(|&(a_head, a), &(b_head, b)| {
        a_head.cmp(&b_head).then_with(|| key(a).cmp(key(b))).then_with(|| tie(a).cmp(&tie(b)))
    });
    order.iter().map(|&(_, position)| position as u32).collect()
}

/// Appends bytes that sort as the name should: a number is led by its length, so 2 precedes 10.
fn push_name(name: &[impl Cell], key: &mut Vec<u8>) {
    for run in name.chunk_by(|a, b| a.letter().is_ascii_digit() == b.letter().is_ascii_digit()) {
        let mut zeros = 0;
        if run[0].letter().is_ascii_digit() {
            zeros = run.iter().take_while(|cell| cell.letter() == '0').count();
            key.extend([b'0', (run.len() - zeros) as u8]);
        }
        for cell in &run[zeros..] {
            match cell.letter() {
                c if c.is_ascii() => key.push(c as u8),
                c => key.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            }
        }
    }
}
