// All that differs between Plasma 5 and 6. Desktops count from 0.

const isPlasma6 = typeof workspace.windowList === "function";

const plasma = {
  /** @returns {KWinWindow[]} Plasma 6 also lists the menus and tooltips of X11. */
  windows: () => Array.from(isPlasma6 ? workspace.windowList() : workspace.clientList()).filter((it) => it.managed),

  /** @returns {KWinWindow} */
  active: () => (isPlasma6 ? workspace.activeWindow : workspace.activeClient),

  /** @param {KWinWindow} window */
  activate(window) {
    workspace[isPlasma6 ? "activeWindow" : "activeClient"] = window;
  },

  /** @param {KWinWindow} window */
  raise(window) {
    if (isPlasma6) {
      workspace.raiseWindow(window);
    } else if (!window.keepAbove) {
      window.keepAbove = true;
      window.keepAbove = false;
    }
  },

  /** @returns {unknown[]} From Plasma 6.3 on, the primary one is known to be the first. */
  screens: () => (isPlasma6 ? Array.from(workspace.screenOrder || workspace.screens) : Array.from({ length: workspace.numScreens }, (_, at) => at)),

  /** @returns {{id: string, name: string}[]} */
  desktops() {
    const numbered = (/** @type {unknown} */ _, /** @type {number} */ at) => ({ id: String(at), name: workspace.desktopName(at + 1) });
    return isPlasma6 ? Array.from(workspace.desktops) : Array.from({ length: workspace.desktops }, numbered);
  },

  /** @returns {string} */
  currentDesktop: () => (isPlasma6 ? workspace.currentDesktop.id : String(workspace.currentDesktop - 1)),

  /** @param {{id: string}} desktop */
  goTo(desktop) {
    workspace.currentDesktop = isPlasma6 ? desktop : Number(desktop.id) + 1;
  },

  /** @param {{id: string}} desktop */
  removeDesktop: (desktop) => workspace.removeDesktop(isPlasma6 ? desktop : Number(desktop.id)),

  /**
   * @param {KWinWindow} window
   * @returns {string[]} None if it is on all of them.
   */
  desktopsOf: (window) =>
    window.onAllDesktops ? [] : isPlasma6 ? Array.from(window.desktops, (it) => it.id) : Array.from(window.x11DesktopIds, (it) => String(it - 1)),

  /**
   * @param {KWinWindow} window
   * @param {{id: string}} desktop
   */
  send(window, desktop) {
    if (isPlasma6) {
      window.desktops = [desktop];
    } else {
      window.desktop = Number(desktop.id) + 1;
    }
  },

  /**
   * @param {KWinWindow} window
   * @param {(axes: [boolean, boolean]) => void} changed Gets whether it is across, and down.
   */
  followMaximized(window, changed) {
    if (isPlasma6) {
      window.maximizedAboutToChange.connect((/** @type {number} */ mode) => changed([(mode & 2) > 0, (mode & 1) > 0]));
    } else {
      window.clientMaximizedStateChanged.connect(
        (/** @type {unknown} */ _, /** @type {boolean} */ across, /** @type {boolean} */ down) => changed([across, down]),
      );
    }
  },

  signals: {
    added: isPlasma6 ? workspace.windowAdded : workspace.clientAdded,
    removed: isPlasma6 ? workspace.windowRemoved : workspace.clientRemoved,
    activated: isPlasma6 ? workspace.windowActivated : workspace.clientActivated,
    ofDesk: isPlasma6 ? ["desktopsChanged", workspace.screenOrder ? "screenOrderChanged" : "screensChanged"] : ["numberDesktopsChanged", "numberScreensChanged"],
    ofDesktop: isPlasma6 ? "desktopsChanged" : "desktopChanged",
  },
};
