use std::{
    alloc::{GlobalAlloc, Layout, System},
    cell::Cell,
    sync::Arc,
    time::Duration,
};

use deskhand_desktop::{DeviceId, Motion, Output, TextRoute};
use deskhand_key_engine::{Engine, Keywords, News, Places, Request, Sink, Situation};

use crate::load;

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it only adds a counter to the system's allocator, and that counter needs no memory.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(memory, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Count(usize);

impl Sink for Count {
    fn send(&mut self, _: Output) {
        self.0 += 1;
    }

    fn has_room(&self) -> bool {
        true
    }

    fn start_text(&mut self, _: &Arc<str>, _: bool) -> TextRoute {
        TextRoute::KeysFirst
    }

    fn request(&mut self, _: Arc<Request>, _: u32) {}

    fn tell(&mut self, _: News) {}
}

#[test]
fn no_kind_of_binding_allocates() {
    let (keymap, _) = load(
        "keys.modifiers = { CapsLock = 'User0' }
        [[keys.table]]
        [keys.table.bind]
        O-CapsLock = 'Escape'
        User0-A = ['Home', 'Shift-End', { text = 'Grüße' }, { click = 'left' }]
        Double-Shift = 'window.switch'
        'X S' = 'Ctrl-S'
        'J+K' = 'Escape'
        F = { tap = 'F', hold = 'nav' }
        RShift = { sticky = 'nav' }
        [[keys.table]]
        layer = 'nav'
        bind = { H = 'Left' }",
    );
    let script = "+CapsLock -CapsLock +CapsLock +A -A -CapsLock +X -X +S -S +J +K -J -K +F +H -H -F \
                  +RShift -RShift +H +H -H +LShift -LShift +LShift -LShift +Q -Q";
    let places = Places::default();
    let events = Vec::from_iter(script.split_whitespace().map(|word| {
        let motion = if word.starts_with('+') { Motion::Press } else { Motion::Release };
        (places.code(word[1..].parse().unwrap()), motion)
    }));
    let (mut engine, mut sink, mut now) = (Engine::new(keymap.rules), Count(0), Duration::ZERO);
    engine.set_situation(Situation { focus: None, ime: Some(true), ..Situation::default() });

    engine.set_keywords(Some(Arc::new(Keywords::new(["q", ";bye"]))));
    let before = ALLOCATIONS.get();
    for (code, motion) in events {
        engine.key(now, DeviceId(1), code, motion);
        now += Duration::from_millis(10);
        engine.run(now, &mut sink);
    }
    while let Some(due) = engine.deadline() {
        engine.run(due, &mut sink);
    }
    assert_eq!(ALLOCATIONS.get() - before, 0);
    assert!(sink.0 > 30, "{}", sink.0);
}
