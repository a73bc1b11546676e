//! A comment above a table is stored with it, but may be about anything. So it outlives the table.

use std::collections::BTreeMap;

use toml_edit::{
    DocumentMut, RawString, Table,
    visit_mut::{self, VisitMut},
};

/// By the position of their table.
pub struct Comments(BTreeMap<isize, String>);

impl Comments {
    pub fn above_tables(document: &mut DocumentMut) -> Self {
        let mut all = BTreeMap::new();
        each_table(document, |position, table| drop(all.insert(position, above(table).to_owned())));
        Self(all)
    }

    /// Those whose table has gone move down to the next one.
    pub fn rescue(self, document: &mut DocumentMut) {
        let Self(left) = Self::above_tables(document);
        let (mut orphans, mut heirs) = (String::new(), BTreeMap::new());
        for (position, comment) in self.0 {
            if left.contains_key(&position) {
                heirs.insert(position, std::mem::take(&mut orphans));
            } else if comment.contains('#') {
                orphans += &comment;
            }
        }
        each_table(document, |position, table| {
            if let Some(inherited) = heirs.remove(&position).filter(|it| !it.is_empty()) {
                let both = inherited + above(table);
                table.decor_mut().set_prefix(both);
            }
        });
        document.set_trailing(orphans + document.trailing().as_str().unwrap_or_default());
    }
}

fn above(table: &Table) -> &str {
    table.decor().prefix().and_then(RawString::as_str).unwrap_or_default()
}

/// Those that the file has a heading for.
fn each_table(document: &mut DocumentMut, visit: impl FnMut(isize, &mut Table)) {
    struct Tables<F>(F);
    impl<F: FnMut(isize, &mut Table)> VisitMut for Tables<F> {
        fn visit_table_mut(&mut self, table: &mut Table) {
            if let Some(position) = table.position().filter(|_| !table.is_implicit()) {
                self.0(position, table);
            }
            visit_mut::visit_table_mut(self, table);
        }
    }
    Tables(visit).visit_document_mut(document);
}
