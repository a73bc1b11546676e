//! Which row a new window joins.

use std::rc::Rc;

use deskhand_desktop::{Category, Client};

use super::{App, Home, Model, RowAt, Tab};
use crate::Verdict;

pub struct Arrival<'a> {
    pub client: &'a Client,
    pub app: Rc<App>,
    pub verdict: Verdict,
    pub screen: usize,
    /// Its app has come with more windows than one row should be given unasked.
    pub is_crowd: bool,
}

impl Model {
    /// How well a placeholder waits for just this window; lower is better.
    pub(crate) fn claim_on_placeholder(&self, client: &Client, app: &App) -> Option<u8> {
        self.tabs().filter_map(|tab| rank(tab, client, app)).min()
    }

    pub(super) fn placeholder_for(&self, arrival: &Arrival) -> Option<(RowAt, usize)> {
        let best = self.claim_on_placeholder(arrival.client, &arrival.app)?;
        self.find_tab(|tab| rank(tab, arrival.client, &arrival.app) == Some(best))
    }

    /// It may make a row.
    pub(super) fn route(&mut self, Arrival { app, screen, is_crowd, .. }: &Arrival) -> RowAt {
        let order = &self.options.category_order;
        let home = self.homes.get(&app.key).and_then(|Home { row, is_chosen }| {
            let is_home = |it: &super::Row| it.id == *row && !it.is_spare();
            Some((self.find_row(is_home)?, *is_chosen))
        });
        match (home, app.category.filter(|category| order.contains(category))) {
            (Some((row, true)), _) | (Some((row, _)), None) => row,
            (_, Some(category)) => {
                let rows = &self.screens[*screen].rows;
                let known = rows.iter().position(|row| row.category == Some(category));
                known.map_or_else(|| self.add_row(*screen, Some(category)), |row| (*screen, row))
            }
            _ if *is_crowd || !order.is_empty() => self.add_row(*screen, None),
            _ => self.active_on(*screen),
        }
    }

    fn add_row(&mut self, screen: usize, category: Option<Category>) -> RowAt {
        let last = self.screens[screen].rows.len() - 1;
        if last >= self.options.max_rows.max(1) {
            return (screen, last - 1);
        }
        let at = self.place_of(screen, category);
        if at < last {
            let row = self.new_row();
            self.screens[screen].rows.insert(at, row);
        }
        self.row_mut((screen, at)).category = category;
        (screen, at)
    }

    /// Where a row of that category goes: below those of earlier ones, or else at the bottom.
    pub(super) fn place_of(&self, screen: usize, category: Option<Category>) -> usize {
        let rows = &self.screens[screen].rows[..self.screens[screen].rows.len() - 1];
        let Some(own) = self.rank_of(category) else { return rows.len() };
        let is_earlier = |row: &super::Row| self.rank_of(row.category).is_some_and(|it| it <= own);
        rows.iter().rposition(is_earlier).map_or(0, |earlier| earlier + 1)
    }

    pub(super) fn rank_of(&self, category: Option<Category>) -> Option<usize> {
        self.options.category_order.iter().position(|it| Some(*it) == category)
    }

    /// Gives each screen the pinned rows of the config, and unpins those that it no longer has.
    pub(super) fn sow(&mut self) {
        let seeds = self.options.seeds.clone();
        for screen in 0..self.screens.len() {
            for row in &mut self.screens[screen].rows {
                let seed = seeds.iter().find(|seed| Some(&seed.name) == row.name.as_ref());
                row.is_pinned = seed.is_some();
                row.symbol = seed.and_then(|seed| seed.symbol.clone()).or(row.symbol.take());
            }
            for seed in &seeds {
                if self.screens[screen].rows.iter().all(|row| row.name.as_ref() != Some(&seed.name))
                {
                    let mut row = self.new_row();
                    (row.name, row.symbol) = (Some(seed.name.clone()), seed.symbol.clone());
                    (row.layout, row.is_pinned) = (seed.layout.clone().unwrap_or(row.layout), true);
                    self.screens[screen].add_above_last(row);
                }
            }
        }
    }
}

fn rank(tab: &Tab, client: &Client, app: &App) -> Option<u8> {
    let claims =
        [tab.earlier_window == Some(client.id), *tab.title == client.title, tab.is_awaited];
    let rank = || claims.iter().take_while(|holds| !**holds).count() as u8;
    (tab.window.is_none() && tab.app.key == app.key).then(rank)
}
