//! Where the key engine and the user's script meet.

use std::{
    collections::HashMap,
    rc::{Rc, Weak},
};

use deskhand_core::Result;
use deskhand_key_engine::{BindingId, Callback, Rules, Situation, Step, Stroke, TableId};

use super::KeyStream;

#[derive(Clone, Default)]
pub struct ScriptRules {
    pub rules: Rules,
    /// For each binding of each table, what it does in a few words, and its line.
    pub origins: Vec<Vec<(String, Option<usize>)>>,
    /// For each prefix's table, a binding that leads to it. They make no circle.
    pub parents: HashMap<TableId, BindingId>,
}

/// No call waits for the script. [`KeyStream::script_changed`] tells when it has answered.
pub trait KeyScript {
    fn rules(&self) -> Option<Rc<ScriptRules>>;
    /// Those of its conditions that held when it last judged this situation.
    fn verdicts(&self, situation: &Situation) -> Vec<u32>;
    /// Whether one of them looks at the control that has the keyboard.
    fn reads_controls(&self) -> bool;
    fn is_busy(&self) -> bool;
    fn call(&self, callback: Callback, situation: &Situation);
    fn cancel(&self);
}

/// Each call returns once the script has finished.
pub trait SimulatedScript {
    fn judge(&mut self, situation: &Situation) -> Vec<ScriptDeed>;
    fn call(&mut self, callback: Callback, situation: &Situation) -> Vec<ScriptDeed>;
}

pub enum ScriptDeed {
    Rules(Box<ScriptRules>),
    Verdicts(Vec<u32>),
    Send(Vec<Step>),
    Replay(Vec<Step>),
    SendLate(Stroke),
}

impl KeyStream {
    pub fn attach_script(&self, script: Weak<dyn KeyScript>) {
        self.script.replace(Some(script));
    }

    pub fn script(&self) -> Option<Rc<dyn KeyScript>> {
        self.script.borrow().as_ref()?.upgrade()
    }

    /// Sends keys through the tables, if there are any, and returns once they are out.
    pub async fn replay(&self, mut steps: Vec<Step>) -> Result<()> {
        if let Some(engine) = self.engine().filter(|it| it.takes_keys() == Ok(true)) {
            engine.replay(std::mem::take(&mut steps));
        }
        self.send(steps, None).await.map(drop)
    }

    pub fn send_late(&self, stroke: Stroke) {
        self.engine().iter().for_each(|engine| engine.send_late(stroke));
    }
}
