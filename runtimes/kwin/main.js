// Reports KWin's windows to Deskhand, and does with them as it is told.
//
// A script cannot be called, but it can have a shortcut. Deskhand invokes that one, and the script then
// asks for its orders. It asks one connection only, so whoever else rings learns and orders nothing.

const changes = new Changes((news) => exchange([news]));

/** @type {Map<number, {used: number, maximized: [boolean, boolean]}>} */
const notes = new Map();
let uses = 0;

/**
 * The start of its UUID, which stays the same for a later script.
 * @param {KWinWindow} window
 */
const idOf = (window) => parseInt(String(window.internalId).replace(/[^0-9a-f]/g, "").slice(0, 12), 16);

const findLot = () => plasma.desktops().find((it) => it.name === LOT);

/** @param {KWinWindow} window */
function follow(window) {
  const fills = JSON.stringify(plainRect(window.frameGeometry)) === JSON.stringify(plainRect(workspace.clientArea(KWin.PlacementArea, window)));
  // Before Plasma 6.3 only a change tells.
  const mode = window.maximizeMode === undefined ? 3 * Number(fills && window.maximizable) : window.maximizeMode;
  const note = { used: window.stackingOrder - 1e6, maximized: /** @type {[boolean, boolean]} */ ([(mode & 2) > 0, (mode & 1) > 0]) };
  notes.set(idOf(window), note);
  plasma.followMaximized(window, (axes) => {
    note.maximized = axes;
    changes.note("place");
  });
  window.captionChanged.connect(() => changes.note("title"));
  ["frameGeometryChanged", "moveResizedChanged"].forEach((name) => window[name].connect(() => changes.note("place")));
  const others = ["minimizedChanged", "fullScreenChanged", "demandsAttentionChanged", "windowClassChanged", "transientChanged", "activitiesChanged"];
  others.concat(plasma.signals.ofDesktop).forEach((name) => window[name].connect(() => changes.note("any")));
}

/**
 * @param {KWinWindow} window
 * @returns {Kind}
 */
function kindOf(window) {
  /** @type {[boolean, Kind][]} */
  const kinds = [
    [window.desktopWindow, "desktop"],
    [window.popupWindow || window.appletPopup, "menu"],
    [window.splash, "splash"],
    // A layer surface, such as another launcher, may call itself anything.
    [window.dock || (window.skipTaskbar && !window.moveableAcrossScreens), "dock"],
    [window.dialog, "dialog"],
    [window.utility || window.toolbar, "utility"],
    [window.normalWindow, "normal"],
  ];
  return (kinds.find((it) => it[0]) || [true, /** @type {Kind} */ ("notification")])[1];
}

/**
 * @param {KWinWindow} window
 * @param {string} current
 * @param {string | undefined} lot
 * @returns {WindowReport}
 */
function describe(window, current, lot) {
  const [id, desktops, activities] = [idOf(window), plasma.desktopsOf(window), Array.from(window.activities)];
  const note = notes.get(id) || { used: 0, maximized: [false, false] };
  const isInActivity = activities.length === 0 || activities.includes(workspace.currentActivity);
  const inner = window.clientGeometry || window.frameGeometry;
  return {
    id,
    app: String(window.resourceClass),
    // A Wayland window has its program's name there.
    instance: String(window).startsWith("KWin::X11Window") ? String(window.resourceName) : "",
    title: window.captionNormal || window.caption,
    process: window.pid,
    kind: kindOf(window),
    owner: window.transientFor ? idOf(window.transientFor) : null,
    frame: plainRect(window.frameGeometry),
    least: [window.minSize.width + window.width - inner.width, window.minSize.height + window.height - inner.height],
    workspace: !isInActivity ? "another activity" : desktops.includes(current) ? current : desktops[0] || null,
    used: note.used,
    modal: window.modal,
    fixed: !window.resizeable && !window.fullScreen,
    unlisted: window.skipTaskbar,
    urgent: window.demandsAttention,
    fullscreen: window.fullScreen,
    maximized: note.maximized,
    minimized: window.minimized,
    parked: desktops.length === 1 && desktops[0] === lot,
  };
}

/**
 * One that has closed meanwhile is passed over.
 * @param {number} id
 * @param {(window: KWinWindow) => void} act
 */
function withWindow(id, act) {
  plasma.windows().filter((it) => idOf(it) === id).forEach(act);
}

/**
 * @param {string} id
 * @param {(desktop: {id: string}) => void} act
 */
function withDesktop(id, act) {
  plasma.desktops().filter((it) => it.id === id).forEach(act);
}

/** @type {WindowOrders} */
const orders = {
  screens: () => ({
    monitors: plasma.screens().map((screen, at) => {
      const area = (/** @type {number} */ kind) => plainRect(workspace.clientArea(kind, screen, workspace.currentDesktop));
      return { frame: area(KWin.ScreenArea), area: area(KWin.PlacementArea), scale: 1, density: 1, primary: at === 0 };
    }),
    pointer: { x: Math.round(workspace.cursorPos.x), y: Math.round(workspace.cursorPos.y) },
  }),

  report() {
    changes.reported();
    const [all, active, current] = [plasma.windows().filter((it) => !it.deleted), plasma.active(), plasma.currentDesktop()];
    const lot = (findLot() || { id: undefined }).id;
    return {
      screens: orders.screens(),
      windows: all.map((it) => describe(it, current, lot)),
      focused: active ? idOf(active) : null,
      workspaces: plasma.desktops().map((it) => it.id).filter((it) => it !== lot),
      workspace: current,
      held: all.some((it) => it.move || it.resize),
    };
  },

  place: (order) =>
    withWindow(order.window, (window) => {
      window.setMaximize(false, false);
      if (window.tile) {
        window.tile = null;
      }
      window.frameGeometry = order.frame;
    }),

  set: (order) =>
    withWindow(order.window, (window) => {
      const lot = findLot();
      if (order.state === "maximized") {
        window.setMaximize(order.on, order.on);
      } else if (order.state !== "parked") {
        window[{ fullscreen: "fullScreen", minimized: "minimized", above: "keepAbove" }[order.state]] = order.on;
      } else if (order.on && lot) {
        // Sending it to another desktop ends that.
        plasma.send(window, lot);
      }
    }),

  send: (order) => withWindow(order.window, (window) => withDesktop(order.workspace, (it) => plasma.send(window, it))),
  focus: (order) => (order.window === null ? plasma.activate(null) : withWindow(order.window, plasma.activate)),
  raise: (order) => withWindow(order.window, plasma.raise),
  close: (order) => withWindow(order.window, (window) => window.closeWindow()),
  go: (order) => withDesktop(order.workspace, plasma.goTo),
  desktop: () => workspace.slotToggleShowDesktop(),

  lot(order) {
    const found = findLot();
    if (order.on && !found) {
      workspace.createDesktop(plasma.desktops().length, LOT);
    } else if (!order.on && found) {
      plasma.removeDesktop(found);
    }
  },
};

/**
 * @param {Errand} errand
 * @returns {News[]}
 */
function carryOut(errand) {
  let [result, error] = [null, /** @type {string | null} */ (null)];
  for (const order of errand.orders) {
    try {
      result = /** @type {Record<string, Function>} */ (/** @type {unknown} */ (orders))[order.is](order);
    } catch (fault) {
      error = `KWin cannot do \`${order.is}\`: ${fault}`;
      console.warn(error);
    }
  }
  return errand.n === null ? [] : [{ is: "done", n: errand.n, result, error }];
}

/** @param {News[]} news */
function exchange(news) {
  callDBus(DAEMON, "/", "org.deskhand.Helper", "Exchange", JSON.stringify(news), (answer) => {
    const replies = /** @type {News[]} */ ([]).concat(...JSON.parse(answer).map(carryOut));
    if (replies.length > 0) {
      exchange(replies);
    }
  });
}

/** @param {KWinWindow} window */
function noteUse(window) {
  const note = window && notes.get(idOf(window));
  if (note) {
    note.used = ++uses;
  }
  changes.note("any");
}

plasma.windows().forEach(follow);
noteUse(plasma.active());
plasma.signals.activated.connect(noteUse);
plasma.signals.added.connect((/** @type {KWinWindow} */ window) => {
  if (window.managed) {
    follow(window);
    noteUse(plasma.active());
  }
});
plasma.signals.removed.connect((/** @type {KWinWindow} */ window) => {
  if (!notes.delete(idOf(window))) {
    return;
  }
  changes.note("any");
  if (window.normalWindow) {
    exchange([{ is: "closed" }]);
  }
});
["currentDesktopChanged", "currentActivityChanged", "virtualScreenGeometryChanged"]
  .concat(plasma.signals.ofDesk)
  .forEach((name) => workspace[name].connect(() => changes.note("any")));
registerShortcut(DOORBELL, "Deskhand: Fetch Orders", "", () => exchange([]));
exchange([]);
