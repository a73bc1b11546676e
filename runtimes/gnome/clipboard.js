// Mutter shows the clipboard only to the window that has the keyboard, and to the Shell.

/** In milliseconds. */
const LONGEST_TRANSFER = 5000;

/** @param {Peer} peer */
function clipboardOrders(peer) {
  const selection = global.display.get_selection();
  // What is there already may be a password that Mutter has put back, if it has just one type.
  const board = (/** @type {number} */ type) => {
    const wasEmptied = type === Meta.SelectionType.SELECTION_CLIPBOARD && selection.get_mimetypes(type).length === 1;
    return { type, serial: 0, wasEmptied, wasSecret: wasEmptied, isSettled: true };
  };
  const boards = { clipboard: board(Meta.SelectionType.SELECTION_CLIPBOARD), primary: board(Meta.SelectionType.SELECTION_PRIMARY) };
  let isFollowed = false;

  peer.listen(selection, "owner-changed", (_, type, owner) => {
    const changed = Object.values(boards).find((it) => it.type === type);
    if (!changed) {
      return;
    }
    if (changed.isSettled) {
      [changed.isSettled, changed.wasEmptied] = [false, false];
      after(0, () => {
        changed.isSettled = true;
        return changed === boards.clipboard && isFollowed && peer.tell({ is: "copied" });
      });
    }
    // Mutter at once refills a clipboard that is emptied, from memory.
    changed.wasEmptied = owner === null || (changed.wasEmptied && owner instanceof Meta.SelectionSourceMemory);
    if (!changed.wasEmptied) {
      changed.wasSecret = owner.get_mimetypes().includes("x-kde-passwordManagerHint");
    }
    changed.serial++;
  });

  return {
    /** @param {{on: boolean}} order */
    follow({ on }) {
      isFollowed = on;
    },

    /** @param {{board: Board}} order */
    offered(order) {
      const { type, serial, wasEmptied, wasSecret } = boards[order.board];
      return { serial, types: selection.get_mimetypes(type), refilled: wasEmptied, secret: wasSecret };
    },

    /** @param {{board: Board, form: [string, number] | null}} order With no form, it leaves nothing to refill from. */
    put({ board: name, form }) {
      const bytes = form && GLib.MappedFile.new(peer.pathOf(form[1]), false).get_bytes();
      selection.set_owner(boards[name].type, form ? Meta.SelectionSourceMemory.new(form[0], bytes) : new Meta.SelectionSourceMemory());
    },

    /**
     * @param {{board: Board, serial: number, mime_type: string, file: number, most: number}} order
     * @returns {boolean | Promise<boolean>} False if the board holds something else by now.
     */
    read({ board: name, serial, mime_type: type, file, most }) {
      if (boards[name].serial !== serial) {
        return false;
      }
      const [sink, cancellable] = [Gio.File.new_for_path(peer.pathOf(file)).open_readwrite(null), new Gio.Cancellable()];
      const stopWaiting = after(LONGEST_TRANSFER, () => cancellable.cancel());
      return new Promise((resolve, reject) =>
        selection.transfer_async(boards[name].type, type, most, sink.get_output_stream(), cancellable, (/** @type {unknown} */ _, /** @type {unknown} */ result) => {
          stopWaiting();
          try {
            resolve(selection.transfer_finish(result));
          } catch (fault) {
            reject(fault);
          } finally {
            sink.close(null);
          }
        }),
      );
    },
  };
}
