// Mutter has no layer-shell, and a plain window would take the focus and a place in the dash. So Deskhand
// draws into memory, and the Shell shows that.

const ANY_BUTTON = Clutter.ModifierType.BUTTON1_MASK | Clutter.ModifierType.BUTTON2_MASK | Clutter.ModifierType.BUTTON3_MASK;

/**
 * @param {Peer} peer
 * @param {number} surface
 * @param {ClutterEvent} event
 */
function tellPointer(peer, surface, event) {
  const { MOTION, BUTTON_PRESS, BUTTON_RELEASE, SCROLL, LEAVE } = Clutter.EventType;
  const [[x, y], type] = [event.get_coords(), event.type()];
  if (type === MOTION || type === BUTTON_PRESS) {
    peer.tell({ is: "pointer", surface, at: { x: Math.floor(x), y: Math.floor(y) } });
  }
  if (type === BUTTON_PRESS || type === BUTTON_RELEASE) {
    peer.tell({ is: "button", surface, button: event.get_button(), down: type === BUTTON_PRESS });
  } else if (type === SCROLL && event.get_scroll_direction() === Clutter.ScrollDirection.SMOOTH) {
    // A wheel sends one of these too.
    peer.tell({ is: "scroll", surface, notches: event.get_scroll_delta()[1] });
  } else if (type === LEAVE && !(event.get_flags() & Clutter.EventFlags.FLAG_GRAB_NOTIFY)) {
    peer.tell({ is: "left", surface });
  }
}

/**
 * The part of a bar that takes the pointer, and keeps it through a drag.
 * @param {Peer} peer
 * @param {number} surface
 * @returns {Actor}
 */
function pointerTarget(peer, surface) {
  const actor = new Clutter.Actor({ reactive: true });
  /** @type {any} */
  let drag = null;
  const endDrag = () => {
    drag?.dismiss();
    drag = null;
  };
  actor.connect("destroy", endDrag);
  actor.connect("event", (/** @type {Actor} */ _, /** @type {ClutterEvent} */ event) => {
    tellPointer(peer, surface, event);
    if (event.type() === Clutter.EventType.BUTTON_PRESS) {
      drag ??= global.stage.grab(actor);
    } else if (event.type() === Clutter.EventType.BUTTON_RELEASE || (event.type() !== Clutter.EventType.MOTION && !(global.get_pointer()[2] & ANY_BUTTON))) {
      // The release goes elsewhere if a dialog has come up meanwhile.
      endDrag();
    }
    return [Clutter.EventType.ENTER, Clutter.EventType.LEAVE].includes(event.type()) ? Clutter.EVENT_PROPAGATE : Clutter.EVENT_STOP;
  });
  return actor;
}

/**
 * A fullscreen window would otherwise bypass the Shell, and all that it draws.
 * @param {"enable" | "disable"} change
 */
function unredirect(change) {
  return global.compositor?.enable_unredirect ? global.compositor[`${change}_unredirect`]() : Meta[`${change}_unredirect_for_display`](global.display);
}

/**
 * @param {Peer} peer
 * @param {Grab} grab
 */
function surfaceOrders(peer, grab) {
  /** @type {Map<number, {actor: Actor, role: Role}>} */
  const shown = new Map();
  const layer = () => new Clutter.Actor();
  const [overWindows, overAll] = [layer(), layer()];
  Main.uiGroup.insert_child_above(overWindows, global.window_group);
  Main.uiGroup.add_child(overAll);

  const followMode = () => {
    overAll.visible = !Main.sessionMode.isLocked;
    overWindows.visible = overAll.visible && !Main.overview.visible;
  };
  followMode();
  ["showing", "hidden"].forEach((signal) => peer.listen(Main.overview, signal, followMode));
  peer.listen(Main.sessionMode, "updated", followMode);

  /** @param {{surface: number}} order */
  const hide = ({ surface }) => {
    if (shown.get(surface)?.role === "notice") {
      unredirect("enable");
    }
    shown.get(surface)?.actor.destroy();
    shown.delete(surface);
    if (grab.palette === surface) {
      grab.release();
    }
  };
  peer.undoing.push(() => {
    [...shown.keys()].forEach((surface) => hide({ surface }));
    [overWindows, overAll].forEach((it) => it.destroy());
  });

  return {
    hide,

    /** @param {{surface: number, role: Role}} order */
    open({ surface, role }) {
      const actor = new Clutter.Actor();
      shown.set(surface, { actor, role });
      (role === "palette" || role === "notice" ? overAll : overWindows).add_child(actor);
      Main.uiGroup.set_child_above_sibling(overAll, null);
      if (role === "bar" || role === "handle") {
        actor.add_child(pointerTarget(peer, surface));
      } else if (role === "notice") {
        unredirect("disable");
      } else if (role === "palette" && Main.sessionMode.isLocked) {
        grab.dismiss();
      } else if (role === "palette") {
        Main.overview.hide();
        grab.take(surface);
      }
    },

    /** @param {{surface: number, frame: Rect, panel: Rect}} order */
    move({ surface, frame, panel }) {
      const actor = shown.get(surface)?.actor;
      actor?.set(frame);
      actor?.get_first_child()?.set({ ...panel, x: panel.x - frame.x, y: panel.y - frame.y });
    },

    /** @param {{surface: number, file: number, width: number, height: number}} order */
    present({ surface, file, width, height }) {
      const actor = shown.get(surface)?.actor;
      const pixels = GLib.MappedFile.new(peer.pathOf(file), false).get_bytes();
      if (actor && pixels.get_size() === 4 * width * height) {
        actor.content ??= St.ImageContent.new_with_preferred_size(width, height);
        // From GNOME 48 on, it wants the context too.
        const context = actor.content.set_bytes.length > 5 ? [global.stage.context.get_backend().get_cogl_context()] : [];
        actor.content.set_bytes(...context, pixels, Cogl.PixelFormat.BGRA_8888_PRE, width, height, 4 * width);
      }
    },
  };
}
