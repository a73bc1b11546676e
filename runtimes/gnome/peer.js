/** One connection from Deskhand. All that it has set up ends with it. */
class Peer {
  /**
   * @param {any} connection
   * @param {() => void} ended
   */
  constructor(connection, ended) {
    this.connection = connection;
    this.process = connection.get_socket().get_credentials().get_unix_pid();
    this.cancellable = new Gio.Cancellable();
    /** @type {(() => void)[]} */
    this.undoing = [ended, () => connection.get_socket().close()];
    this.unsent = "";
    this.isWriting = false;
  }

  /** A program that was upgraded while it ran has lost its file. */
  isDeskhand() {
    return [PROGRAM, `${PROGRAM} (deleted)`].includes(GLib.file_read_link(`/proc/${this.process}/exe`));
  }

  /**
   * Pixels and copies are too large for the socket, so they come as files that it has open.
   * @param {number} descriptor
   */
  pathOf(descriptor) {
    return `/proc/${this.process}/fd/${descriptor}`;
  }

  /**
   * @param {any} source
   * @param {string} signal
   * @param {(...values: any[]) => unknown} handler
   */
  listen(source, signal, handler) {
    const id = source.connect(signal, handler);
    this.undoing.push(() => source.disconnect(id));
  }

  /**
   * It never waits, whatever becomes of Deskhand.
   * @param {News} [news]
   */
  tell(news) {
    this.unsent += news ? `${JSON.stringify(news)}\n` : "";
    if (this.isWriting || this.unsent === "" || this.cancellable.is_cancelled()) {
      return;
    }
    this.write(new GLib.Bytes(new TextEncoder().encode(this.unsent)));
    this.unsent = "";
  }

  /** @param {any} bytes */
  write(bytes) {
    const stream = this.connection.get_output_stream();
    this.isWriting = true;
    stream.write_bytes_async(bytes, GLib.PRIORITY_HIGH, this.cancellable, (/** @type {unknown} */ _, /** @type {unknown} */ result) => {
      try {
        const written = stream.write_bytes_finish(result);
        this.isWriting = false;
        return written < bytes.get_size() ? this.write(new GLib.Bytes(bytes.toArray().slice(written))) : this.tell();
      } catch {
        return this.end();
      }
    });
  }

  /**
   * Obeys in order, until the connection ends.
   * @param {Record<string, Function>} orders
   */
  async serve(orders) {
    const lines = new Gio.DataInputStream({ base_stream: this.connection.get_input_stream() });
    /** @returns {Promise<string | null>} */
    const nextLine = () =>
      new Promise((resolve) =>
        lines.read_line_async(GLib.PRIORITY_HIGH, this.cancellable, (/** @type {unknown} */ _, /** @type {unknown} */ result) => {
          try {
            resolve(lines.read_line_finish_utf8(result)[0]);
          } catch {
            resolve(null);
          }
        }),
      );
    for (let line; (line = await nextLine()) !== null; ) {
      /** @type {Errand} */
      const errand = JSON.parse(line);
      let [result, error] = [null, /** @type {string | null} */ (null)];
      for (const order of errand.orders) {
        try {
          result = this.cancellable.is_cancelled() ? null : orders[order.is](order);
        } catch (fault) {
          error = `GNOME Shell cannot do \`${order.is}\`: ${fault}`;
          console.warn(error);
        }
      }
      this.answer(errand.n, result, error);
    }
  }

  /**
   * @param {number | null} n
   * @param {unknown} result A promise is answered when it has settled.
   * @param {string | null} error
   */
  answer(n, result, error) {
    if (result instanceof Promise) {
      result.then(
        (value) => this.answer(n, value, error),
        (fault) => this.answer(n, null, fault.message),
      );
    } else if (n !== null) {
      this.tell({ is: "done", n, result, error });
    }
  }

  end() {
    this.cancellable.cancel();
    for (const undo of this.undoing.splice(0).reverse()) {
      try {
        undo();
      } catch (fault) {
        console.warn(`Deskhand: ${fault}`);
      }
    }
  }
}

/**
 * Gives what cancels it.
 * @param {number} milliseconds
 * @param {() => void} then
 */
function after(milliseconds, then) {
  let id = GLib.timeout_add(GLib.PRIORITY_DEFAULT, milliseconds, () => {
    id = 0;
    then();
    return GLib.SOURCE_REMOVE;
  });
  return () => {
    id = id && GLib.source_remove(id) && 0;
  };
}
