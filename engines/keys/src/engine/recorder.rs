//! The keyboard macro. It is only ever in memory.

use deskhand_desktop::Motion;

use super::{
    Engine, Mode,
    hands::{Finger, Hands},
    weigh::Haste,
};
use crate::{Control, Held, News, Time, player::Op};

const MOST_EVENTS: usize = 1000;

pub struct Recorder {
    events: Vec<(Time, Finger, Motion)>,
    is_recording: bool,
    pub is_playing: bool,
    /// How many events there were when the hands were last at rest.
    rest: usize,
    /// If nothing has come out since then, the keys since are only those that stop the recording.
    pub has_output_since_rest: bool,
    /// The rest before the palette last opened.
    before_palette: Option<usize>,
    /// The macro's, or while it plays the user's.
    other_hands: Hands,
}

impl Recorder {
    pub fn new() -> Self {
        Self {
            events: Vec::new(),
            is_recording: false,
            is_playing: false,
            rest: 0,
            has_output_since_rest: true,
            before_palette: None,
            other_hands: Hands::new(),
        }
    }

    /// Those are the keys that started and stopped the recording, and any that were held across
    /// its ends or across a lock.
    fn drop_unpaired(&mut self) {
        let (all, mut positions) = (self.events.clone(), 0..);
        self.events.retain(|(_, finger, motion)| {
            let at = positions.next().unwrap_or_default();
            let edge = |event: &(Time, Finger, Motion)| {
                Some(event.2).filter(|motion| event.1 == *finger && *motion != Motion::Repeat)
            };
            let (before, after) =
                (all[..at].iter().rev().find_map(edge), all[at + 1..].iter().find_map(edge));
            (*motion == Motion::Press || before == Some(Motion::Press))
                && (*motion == Motion::Release || after == Some(Motion::Release))
        });
    }
}

impl Engine {
    pub fn control(&mut self, control: Control) {
        if control == Control::Pause {
            self.drop_everything();
        }
        self.obey(control);
    }

    /// As a step, which leaves the steps before it to finish.
    pub(super) fn obey(&mut self, control: Control) {
        let Recorder { is_recording, is_playing, .. } = self.recorder;
        let is_empty = self.recorder.events.is_empty();
        let warning = match control {
            Control::PlayMacro if is_playing => "A macro cannot play itself",
            _ if is_playing => return,
            Control::Pause => {
                self.stop_recording();
                self.mode = Mode::Paused;
                self.let_go();
                return self.tell(News::Paused);
            }
            Control::StopMacro => return self.stop_recording(),
            Control::ToggleMacro if is_recording => return self.stop_recording(),
            Control::ClearMacro => {
                self.stop_recording();
                self.recorder.events = Vec::new();
                return;
            }
            _ if self.mode != Mode::Active => "Macros do not work while the keys are paused",
            Control::StartMacro | Control::ToggleMacro => {
                self.recorder.events = Vec::with_capacity(MOST_EVENTS);
                (self.recorder.is_recording, self.recorder.has_output_since_rest) = (true, true);
                (self.recorder.rest, self.recorder.before_palette) = (0, None);
                return self.tell(News::Recording(true));
            }
            Control::PlayMacro if is_recording => "Stop recording before you play the macro",
            Control::PlayMacro if is_empty => "No macro has been recorded",
            Control::PlayMacro => return self.play_macro(),
        };
        self.tell(News::Warning(warning));
    }

    pub fn note_palette_opened(&mut self) {
        self.recorder.before_palette = Some(self.recorder.rest);
    }

    /// For a recording that is stopped from the palette, which is no part of it.
    pub fn unrecord_palette(&mut self) {
        if let Some(length) = self.recorder.before_palette.filter(|_| self.recorder.is_recording) {
            self.recorder.events.truncate(length);
        }
    }

    pub(super) fn record(&mut self, now: Time, finger: Finger, motion: Motion) {
        if self.recorder.is_recording {
            if motion == Motion::Press && self.fingers.len() == 1 && self.prefix.is_none() {
                self.recorder.rest = self.recorder.events.len();
                self.recorder.has_output_since_rest = false;
            }
            self.recorder.events.push((now, finger, motion));
            if self.recorder.events.len() == MOST_EVENTS {
                self.stop_recording();
                self.tell(News::Warning("The macro is full, so recording has stopped"));
            }
        }
    }

    fn stop_recording(&mut self) {
        if std::mem::take(&mut self.recorder.is_recording) {
            if !self.recorder.has_output_since_rest {
                self.recorder.events.truncate(self.recorder.rest);
            }
            // The key that stops it may be up again by the time that it is decided.
            let events = &mut self.recorder.events;
            let is_the_stop =
                |it: &(_, Finger, Motion)| Some(it.1) == self.hands.lone && it.2 == Motion::Press;
            if let Some(at) =
                events.iter().rposition(is_the_stop).filter(|_| self.recorder.has_output_since_rest)
            {
                events.remove(at);
            }
            self.recorder.drop_unpaired();
            self.tell(News::Recording(false));
        }
    }

    /// The events keep their times, so each tap-hold and chord is decided as it was then.
    fn play_macro(&mut self) {
        self.with_other_hands(|engine| {
            for at in 0..engine.recorder.events.len() {
                let (time, finger, motion) = engine.recorder.events[at];
                engine.feed(time, finger, motion);
            }
        });
    }

    /// What the user holds is set aside meanwhile.
    pub(super) fn with_other_hands(&mut self, play: impl FnOnce(&mut Self)) {
        self.push(Op::Swallowed);
        self.push(Op::Modifiers(Held::NONE));
        std::mem::swap(&mut self.hands, &mut self.recorder.other_hands);
        self.recorder.is_playing = true;
        play(self);
        self.settle(Time::MAX, Haste::None);
        self.hands.clear();
        self.arm(None, Time::ZERO);
        self.recorder.is_playing = false;
        std::mem::swap(&mut self.hands, &mut self.recorder.other_hands);
        self.show_modifiers();
        self.push(Op::Swallowed);
    }
}
