//! What became of each action's last run.

use std::collections::{HashMap, VecDeque};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

const MOST_LINES: usize = 2000;
const LONGEST_LINE: usize = 4000;
const MOST_ENDED: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RunState {
    Running,
    Finished,
    Failed,
    Cancelled,
}

struct Run {
    state: RunState,
    /// Each with its level.
    lines: VecDeque<(u8, String)>,
}

/// By the action's name.
#[derive(Default)]
pub struct Runs(HashMap<String, Run>);

impl Runs {
    pub fn set(&mut self, name: &str, state: RunState) {
        if state == RunState::Running {
            if self.0.len() > MOST_ENDED {
                self.0.retain(|_, run| run.state == RunState::Running);
            }
            self.0.insert(name.into(), Run { state, lines: VecDeque::new() });
        }
        self.0.get_mut(name).into_iter().for_each(|run| run.state = state);
    }

    pub fn write(&mut self, name: &str, level: u8, text: &str) {
        if let Some(Run { lines, .. }) = self.0.get_mut(name) {
            lines.drain(..(lines.len() + 1).saturating_sub(MOST_LINES));
            lines.push_back((level, format!("{text:.LONGEST_LINE$}")));
        }
    }

    pub fn state(&self, name: &str) -> Option<RunState> {
        self.0.get(name).map(|run| run.state)
    }

    pub fn report(&self, name: &str, least_level: u8) -> Option<Value> {
        let Run { state, lines } = self.0.get(name)?;
        Some(
            json!({ "state": state, "output": Vec::from_iter(lines.iter().filter(|it| it.0 >= least_level).map(|it| &it.1)) }),
        )
    }
}
