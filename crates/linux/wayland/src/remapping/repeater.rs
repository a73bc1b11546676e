//! Programs repeat an unbound key themselves, at the rate that the user has given the compositor.
//! The kernel knows nothing of that rate, so the repeats that rerun a binding are made here.

use std::time::Instant;

use deskhand_desktop::{DeviceId, KeyCode, Motion, PortEvent};

use crate::keyboard::RepeatTiming;

#[derive(Default)]
pub struct Repeater {
    /// The last key that went down, and when it next repeats.
    held: Option<(DeviceId, KeyCode, Instant)>,
}

impl Repeater {
    pub fn deadline(&self) -> Option<Instant> {
        self.held.map(|(.., due)| due)
    }

    pub fn stop(&mut self) {
        self.held = None;
    }

    /// Puts its own repeats in place of the kernel's.
    pub fn follow(&mut self, input: &mut Vec<PortEvent>, timing: RepeatTiming, now: Instant) {
        input.retain(|event| !matches!(event, PortEvent::Key(_, _, Motion::Repeat)));
        for event in input.iter() {
            match *event {
                PortEvent::Key(device, key, Motion::Press) => {
                    self.held = timing.map(|(delay, _)| (device, key, now + delay));
                }
                PortEvent::Key(device, key, _) => {
                    self.held.take_if(|held| (held.0, held.1) == (device, key));
                }
                _ => {}
            }
        }
        if let Some((device, key, due)) = self.held.filter(|(.., due)| *due <= now) {
            // Repeats that were missed are not made up for.
            self.held =
                timing.map(|(_, interval)| (device, key, (due + interval).max(now + interval / 2)));
            input.push(PortEvent::Key(device, key, Motion::Repeat));
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::keyboard::repeat_timing;

    #[test]
    fn a_held_key_repeats_at_the_users_rate_and_not_at_the_kernels() {
        let (mut repeater, start) = (Repeater::default(), Instant::now());
        let event = |motion| PortEvent::Key(DeviceId(1), KeyCode::SPACE, motion);
        let mut at = |ms, motion: Option<Motion>| {
            let mut input = Vec::from_iter(motion.map(event));
            repeater.follow(&mut input, repeat_timing(50, 600), start + Duration::from_millis(ms));
            (
                input.contains(&event(Motion::Repeat)),
                repeater.deadline().map(|it| (it - start).as_millis()),
            )
        };
        assert_eq!(at(0, Some(Motion::Press)), (false, Some(600)));
        assert_eq!(at(250, Some(Motion::Repeat)), (false, Some(600)));
        assert_eq!(at(601, None), (true, Some(620)));
        assert_eq!(at(900, None), (true, Some(910)));
        assert_eq!(at(950, Some(Motion::Release)), (false, None));
    }
}
