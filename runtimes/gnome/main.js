// Does for Deskhand what Mutter lets no client do. It decides nothing, and answers no other program.

class Helper {
  enable() {
    const folder = GLib.build_filenamev([GLib.get_user_runtime_dir(), FOLDER]);
    GLib.mkdir_with_parents(folder, 0o700);
    this.path = GLib.build_filenamev([folder, GLib.path_get_basename(GLib.getenv("WAYLAND_DISPLAY") ?? "x11")]);
    GLib.unlink(this.path);
    /** @type {Set<Peer>} */
    this.peers = new Set();
    this.service = new Gio.SocketService();
    this.service.connect("incoming", (/** @type {unknown} */ _, /** @type {unknown} */ connection) => this.admit(connection));
    // Deskhand connects as soon as it sees the name, so the socket gets that only once it listens.
    const early = `${this.path}.new`;
    GLib.unlink(early);
    this.service.add_address(Gio.UnixSocketAddress.new(early), Gio.SocketType.STREAM, Gio.SocketProtocol.DEFAULT, null);
    Gio.File.new_for_path(early).move(Gio.File.new_for_path(this.path), Gio.FileCopyFlags.OVERWRITE, null, null);
  }

  /** It stays enabled behind the lock screen, so that parked windows stay parked. Nothing is shown or typed there. */
  disable() {
    this.peers?.forEach((peer) => peer.end());
    this.service?.stop();
    this.service?.close();
    GLib.unlink(this.path);
  }

  /** @param {unknown} connection */
  admit(connection) {
    /** @type {Peer} */
    const peer = new Peer(connection, () => this.peers?.delete(peer));
    this.peers?.add(peer);
    const serve = async () => {
      if (!peer.isDeskhand()) {
        return peer.serve({ hello: () => null });
      }
      const grab = new Grab(peer);
      const parts = [windowOrders(peer), keyOrders(peer, grab), surfaceOrders(peer, grab), clipboardOrders(peer)];
      return peer.serve(Object.assign({ hello: () => PROTOCOL }, ...parts));
    };
    serve()
      .catch((fault) => console.warn(`Deskhand: ${fault}`))
      .finally(() => peer.end());
    return true;
  }
}
