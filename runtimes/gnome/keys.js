// Global keys, the keyboard while the palette has it, and typing.

const HELD_MODIFIERS = Clutter.ModifierType.SHIFT_MASK | Clutter.ModifierType.CONTROL_MASK | Clutter.ModifierType.MOD1_MASK | Clutter.ModifierType.MOD4_MASK;

/** In milliseconds. */
const LONGEST_CATCH = 1000;
const TIME_TO_LET_GO = 2000;
const TIME_THROUGH_IBUS = 40;

/** @param {number} milliseconds */
const pause = (milliseconds) => new Promise((resolve) => after(milliseconds, () => resolve(null)));

/** @param {ClutterEvent} event */
const isRepeat = (event) => (event.get_flags() & Clutter.EventFlags.FLAG_REPEATED) !== 0;

const InputFocus = GObject.registerClass(
  { GTypeName: `InputFocusOf${FOLDER}`.replace(/\W/g, "") },
  class extends Clutter.InputFocus {
    /** @param {string} text */
    vfunc_commit_text(text) {
      this.peer.tell({ is: "commit", text });
    }

    /**
     * @param {string | null} text
     * @param {number} caret In characters.
     */
    vfunc_set_preedit_text(text, caret) {
      this.peer.tell({ is: "preedit", text: text ?? "", caret });
    }

    vfunc_request_surrounding() {}

    vfunc_delete_surrounding() {}
  },
);

/** Has the keyboard and the pointer from a hotkey on, so that no key reaches the window behind the palette. */
class Grab {
  /** @param {Peer} peer */
  constructor(peer) {
    this.peer = peer;
    /** @type {number | null} The surface that it is for. */
    this.palette = null;
    /** @type {object | null} */
    this.modal = null;
    this.stopCatching = () => {};
    this.input = Object.assign(new InputFocus(), { peer });
    this.actor = new Clutter.Actor({ reactive: true, width: 1, height: 1, visible: false });
    this.actor.connect("event", (/** @type {Actor} */ _, /** @type {ClutterEvent} */ event) => this.hear(event));
    // Such as a prompt for a password, or the lock screen.
    this.actor.connect("key-focus-out", () => this.modal && this.dismiss());
    Main.uiGroup.add_child(this.actor);
    peer.undoing.push(() => {
      this.release();
      this.actor.destroy();
    });
  }

  /**
   * @param {number | null} palette
   * @param {number} patience How long it is kept without one.
   */
  take(palette, patience = LONGEST_CATCH) {
    this.stopCatching();
    this.palette = palette ?? this.palette;
    this.actor.show();
    this.modal ??= Main.pushModal(this.actor, { actionMode: Shell.ActionMode.POPUP });
    if (this.palette === null) {
      this.stopCatching = after(patience, () => this.release());
    }
    this.peer.tell({ is: "modifiers", state: global.get_pointer()[2] });
  }

  release() {
    const modal = this.modal;
    this.stopCatching();
    this.moveCaret(null);
    [this.modal, this.palette] = [null, null];
    if (modal) {
      Main.popModal(modal);
      this.actor.hide();
    }
  }

  /** The Shell may be in the middle of its own change, so Deskhand is left to ask for the release. */
  dismiss() {
    this.peer.tell({ is: "dismissed" });
  }

  /** @param {Rect | null} caret */
  moveCaret(caret) {
    if (caret && this.modal) {
      if (!this.input.is_focused()) {
        Main.inputMethod.focus_in(this.input);
        this.input.set_can_show_preedit(true);
      }
      this.input.set_cursor_location(new Graphene.Rect().init(caret.x, caret.y, caret.width, caret.height));
    } else if (this.input.is_focused()) {
      Main.inputMethod.focus_out();
    }
  }

  /** @param {ClutterEvent} event */
  hear(event) {
    const { KEY_PRESS, KEY_RELEASE } = Clutter.EventType;
    if (this.input.is_focused() && (this.input.filter_event(event) || this.input.process_event?.(event))) {
      return Clutter.EVENT_STOP;
    }
    if (event.type() === KEY_PRESS) {
      this.peer.tell({ is: "key", code: event.get_key_code(), state: event.get_state(), repeat: isRepeat(event) });
    }
    if ([KEY_PRESS, KEY_RELEASE].includes(event.type())) {
      this.peer.tell({ is: "modifiers", state: global.get_pointer()[2] });
    } else if (this.palette !== null) {
      tellPointer(this.peer, this.palette, event);
    }
    return Clutter.EVENT_STOP;
  }
}

/** Keys that are sent while the user holds a modifier would be another chord. Nothing announces its release. */
async function modifiersAreUp() {
  for (let waited = 0; global.get_pointer()[2] & HELD_MODIFIERS; waited += 10) {
    if (waited >= TIME_TO_LET_GO) {
      throw new Error("A modifier key is still held. Let go of it sooner");
    }
    await pause(10);
  }
}

/**
 * @param {Peer} peer
 * @param {Grab} grab
 */
function keyOrders(peer, grab) {
  /** @type {Map<number, {key: string, catches: boolean}>} By Mutter's number. */
  const grabbed = new Map();
  /** @type {any} */
  let keyboard = null;
  let typing = Promise.resolve();

  /**
   * @param {[number, boolean][]} keys Each that goes down comes up, whatever becomes of Deskhand.
   * @param {boolean} waits
   */
  const strike = async (keys, waits) => {
    if (waits) {
      await modifiersAreUp();
    }
    if (Main.sessionMode.isLocked) {
      throw new Error("The screen is locked");
    }
    const backend = global.stage.context?.get_backend() ?? Clutter.get_default_backend();
    keyboard ??= backend.get_default_seat().create_virtual_device(Clutter.InputDeviceType.KEYBOARD_DEVICE);
    for (const [at, [code, isDown]] of keys.entries()) {
      // A key goes to the app by way of IBus, and the release of its modifier would overtake it.
      if (at > 0 && !isDown && !keys[at - 1][1] && keys[at - 2][1]) {
        await pause(TIME_THROUGH_IBUS);
      }
      keyboard.notify_key(GLib.get_monotonic_time(), code, isDown ? Clutter.KeyState.PRESSED : Clutter.KeyState.RELEASED);
    }
  };

  /** @param {number} action */
  const ungrab = (action) => {
    grabbed.delete(action);
    Main.wm.allowKeybinding(Meta.external_binding_name_for_action(action), Shell.ActionMode.NONE);
    global.display.ungrab_accelerator(action);
  };
  peer.undoing.push(() => [...grabbed.keys()].forEach(ungrab));
  peer.listen(global.display, "accelerator-activated", (_, action) => {
    const binding = grabbed.get(action);
    if (binding) {
      peer.tell({ is: "pressed", key: binding.key, screens: screens() });
      if (binding.catches) {
        grab.take(null);
      }
    }
  });
  /** @type {Map<string, string>} The Shell's own keys that go to Deskhand, by code and modifiers. No setting changes. */
  const borrowed = new Map();
  peer.listen(global.window_manager, "filter-keybinding", () => {
    const event = Clutter.get_current_event();
    const key = event?.type() === Clutter.EventType.KEY_PRESS && borrowed.get(String([event.get_key_code(), event.get_state() & HELD_MODIFIERS]));
    if (!key || Main.actionMode !== Shell.ActionMode.NORMAL) {
      return false;
    }
    if (!isRepeat(event)) {
      peer.tell({ is: "pressed", key });
    }
    // A key that is filtered would go on to the window that has the keyboard.
    grab.take(null, 0);
    return true;
  });
  // The Shell puts three of the user's layouts into each keymap.
  peer.tell({ is: "layout", index: (InputSources.getInputSourceManager().currentSource?.index ?? 0) % 3 });
  peer.listen(global.backend, "keymap-layout-group-changed", (_, index) => peer.tell({ is: "layout", index }));

  return {
    /** @param {{key: string, accelerator: string, claim: [number, number] | null}} order */
    grab({ key, accelerator, claim }) {
      const action = global.display.grab_accelerator(accelerator, Meta.KeyBindingFlags.IGNORE_AUTOREPEAT);
      if (action === Meta.KeyBindingAction.NONE) {
        return claim && borrowed.set(String(claim), key) && true;
      }
      const { NORMAL, OVERVIEW, POPUP } = Shell.ActionMode;
      Main.wm.allowKeybinding(Meta.external_binding_name_for_action(action), claim ? NORMAL : NORMAL | OVERVIEW | POPUP);
      grabbed.set(action, { key, catches: !claim });
      return false;
    },

    /** @param {{key: string}} order */
    ungrab({ key }) {
      grabbed.forEach((it, action) => it.key === key && ungrab(action));
      borrowed.forEach((it, claim) => it === key && borrowed.delete(claim));
    },

    uncatch: () => grab.palette === null && grab.release(),

    /** @param {{caret: Rect | null}} order */
    caret: ({ caret }) => grab.moveCaret(caret),

    /** @param {{keys: [number, boolean][], waits: boolean}} order */
    type(order) {
      const stroke = typing.then(() => strike(order.keys, order.waits));
      typing = stroke.catch(() => {});
      return stroke;
    },
  };
}
