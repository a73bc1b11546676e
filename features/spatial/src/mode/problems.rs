//! What is wrong just now, for the rail and for `deskhand doctor`.

use super::Mode;
use crate::apps::title_of;

impl Mode {
    /// Each is a cause, and what to do.
    pub fn problems(&self) -> Vec<(String, String)> {
        let (world, keymap) = (self.world(), self.keymap());
        let (model, mut problems) = (world.model(), Vec::new());
        let rebind = "Give the command another key under [spatial.keys]";
        problems.extend(
            self.placement
                .failure()
                .map(|cause| (cause, "Make the folder writable, or free some space".into())),
        );
        for clash in self.claim.borrow().1.iter().filter(|clash| !clash.is_won) {
            let lost = keymap
                .on(clash.chord)
                .map(|it| format!("{} cannot run `{}`: another program keeps it", it.chord, it.id));
            problems.extend(lost.map(|cause| (cause, rebind.into())));
        }
        for binding in &self.yielded.borrow().0 {
            if keymap.chord_of(&binding.id).is_none() && self.hotkeys.key_of(&binding.id).is_none()
            {
                let cause = format!(
                    "`{}` has no key, since the config gives {} to another command",
                    binding.id, binding.chord
                );
                problems.push((cause, rebind.into()));
            }
        }
        for tab in world.stubborn().filter_map(|window| model.tab(window)) {
            problems.push((
                format!("“{:.60}” will not go where it is sent", title_of(tab)),
                "Float it, or add a rule for its app".into(),
            ));
        }
        for row in model.rows().filter(|row| model.options.layout(&row.layout).is_none()) {
            let problem = (
                format!("There is no layout `{:.60}`", row.layout),
                "Choose another, or put it back in the config".into(),
            );
            if !problems.contains(&problem) {
                problems.push(problem);
            }
        }
        problems
    }
}
