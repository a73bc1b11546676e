// Windows are parked by minimizing them. A workspace would not do: by default, other monitors have none.

/** @type {WeakMap<object, string>} Workspaces come and go, so their positions say nothing. */
const workspaceIds = new WeakMap();
let workspacesSeen = 0;

/** @type {WindowOrders["screens"]} */
const screens = () => {
  const [x, y] = global.get_pointer();
  const monitors = Main.layoutManager.monitors.map((/** @type {Rect & {index: number}} */ monitor) => ({
    frame: plainRect(monitor),
    area: plainRect(Main.layoutManager.getWorkAreaForMonitor(monitor.index)),
    scale: St.ThemeContext.get_for_stage(global.stage).scale_factor,
    density: global.display.get_monitor_scale(monitor.index),
    primary: monitor.index === Main.layoutManager.primaryIndex,
  }));
  return { monitors, pointer: { x, y } };
};

/** @param {object} workspace */
function workspaceId(workspace) {
  const id = workspaceIds.get(workspace) ?? String(workspacesSeen++);
  workspaceIds.set(workspace, id);
  return id;
}

/** @returns {any[]} */
const allWorkspaces = () => Array.from({ length: global.workspace_manager.n_workspaces }, (_, at) => global.workspace_manager.get_workspace_by_index(at));

/** @type {WeakSet<MetaWindow>} Mutter places a window as it first shows it, and would undo an earlier move. */
const unshown = new WeakSet();

/** @param {MetaWindow} window */
const isAboutToShow = (window) =>
  unshown.has(window) && window.showing_on_its_workspace() && window.located_on_workspace(global.workspace_manager.get_active_workspace());

/** @returns {MetaWindow[]} The oldest first. One that has drawn nothing has no size or name yet. */
const allWindows = () =>
  global.display
    .list_all_windows()
    .filter((/** @type {MetaWindow} */ it) => !it.is_override_redirect() && it.get_compositor_private() && it.get_frame_rect().width > 0 && !isAboutToShow(it))
    .sort((/** @type {MetaWindow} */ a, /** @type {MetaWindow} */ b) => a.get_stable_sequence() - b.get_stable_sequence());

/**
 * @param {MetaWindow} window
 * @returns {Kind}
 */
function kindOf(window) {
  const types = Meta.WindowType;
  /** @type {Record<number, Kind>} */
  const kinds = {
    [types.NORMAL]: "normal",
    [types.DIALOG]: "dialog",
    [types.MODAL_DIALOG]: "dialog",
    [types.UTILITY]: "utility",
    [types.TOOLBAR]: "utility",
    [types.DOCK]: "dock",
    [types.DESKTOP]: "desktop",
    [types.SPLASHSCREEN]: "splash",
  };
  return kinds[window.get_window_type()] ?? "menu";
}

/**
 * @param {MetaWindow} window
 * @param {() => void} change
 */
function withoutEffect(window, change) {
  Main.wm.skipNextEffect(window.get_compositor_private());
  change();
}

/**
 * @param {MetaWindow} window
 * @param {boolean} isOn
 */
function setMaximized(window, isOn) {
  const isAlready = isOn ? window.maximized_horizontally && window.maximized_vertically : !window.maximized_horizontally && !window.maximized_vertically;
  // From GNOME 49 on, the axes have functions of their own.
  const axes = window.set_maximize_flags ? [] : [Meta.MaximizeFlags.BOTH];
  if (!isAlready) {
    withoutEffect(window, () => (isOn ? window.maximize(...axes) : window.unmaximize(...axes)));
  }
}

/**
 * @param {Peer} peer
 * @returns {WindowOrders}
 */
function windowOrders(peer) {
  const changes = new Changes((news) => peer.tell(news));
  /** @type {Set<MetaWindow>} */
  const parked = new Set();
  /** @type {Map<MetaWindow, number[]>} With their handlers. */
  const followed = new Map();
  let isHeld = false;

  /** @param {MetaWindow} window */
  const follow = (window) => {
    const on = (/** @type {Change} */ what, /** @type {string[]} */ names) => names.map((name) => window.connect(name, () => changes.note(what)));
    const properties = ["wm-class", "fullscreen", "demands-attention", "urgent", "skip-taskbar"].map((it) => `notify::${it}`);
    followed.set(window, [
      window.connect("shown", () => void unshown.delete(window)),
      window.connect("notify::minimized", () => void (window.minimized || parked.delete(window))),
      window.connect("unmanaged", () => {
        [followed, parked].forEach((it) => it.delete(window));
      }),
      ...on("title", ["notify::title"]),
      ...on("place", ["position-changed", "size-changed", "notify::maximized-vertically"]),
      ...on("any", ["shown", "unmanaged", "workspace-changed", "notify::minimized", ...properties]),
    ]);
  };

  /** @param {MetaWindow} window */
  const unpark = (window) => parked.delete(window) && withoutEffect(window, () => window.unminimize());

  global.display.list_all_windows().forEach(follow);
  peer.listen(global.display, "window-created", (_, window) => {
    unshown.add(window);
    follow(window);
  });
  for (const [source, signal] of [
    [global.display, "notify::focus-window"],
    [global.display, "workareas-changed"],
    [global.workspace_manager, "active-workspace-changed"],
    [global.workspace_manager, "notify::n-workspaces"],
    [Main.layoutManager, "monitors-changed"],
  ]) {
    peer.listen(source, signal, () => changes.note("any"));
  }
  for (const signal of ["grab-op-begin", "grab-op-end"]) {
    peer.listen(global.display, signal, () => {
      isHeld = signal === "grab-op-begin";
      changes.note("place");
    });
  }
  peer.undoing.push(() => {
    [...parked].forEach(unpark);
    followed.forEach((handlers, window) => {
      unshown.delete(window);
      handlers.forEach((id) => window.disconnect(id));
    });
  });

  /**
   * @param {MetaWindow} window
   * @param {MetaWindow[]} byUse
   * @returns {WindowReport}
   */
  const describe = (window, byUse) => {
    const [hasLeast, width, height] = window.get_min_size?.() ?? [false];
    const least = hasLeast && window.client_rect_to_frame_rect(Object.assign(window.get_frame_rect(), { width, height }));
    const root = window.find_root_ancestor();
    return {
      id: window.get_id(),
      app: window.get_wm_class() ?? "",
      instance: window.get_client_type() === Meta.WindowClientType.X11 ? (window.get_wm_class_instance() ?? "") : "",
      title: window.get_title() ?? "",
      process: window.get_pid(),
      kind: kindOf(window),
      owner: window.get_transient_for()?.get_id() ?? null,
      frame: plainRect(window.get_frame_rect()),
      least: least ? [least.width, least.height] : [0, 0],
      // One on a monitor without workspaces counts as being on the active one.
      workspace: window.is_on_all_workspaces() && window.is_on_primary_monitor() ? null : workspaceId(window.get_workspace()),
      used: byUse.includes(window) ? byUse.length - byUse.indexOf(window) : 0,
      modal: window.get_window_type() === Meta.WindowType.MODAL_DIALOG,
      fixed: !window.resizeable && !window.is_fullscreen(),
      unlisted: window.is_skip_taskbar(),
      urgent: window.demands_attention || window.urgent,
      fullscreen: window.is_fullscreen(),
      maximized: [window.maximized_horizontally, window.maximized_vertically],
      minimized: root.minimized && !parked.has(root),
      parked: parked.has(root),
    };
  };

  /**
   * One that has closed meanwhile is passed over.
   * @param {number} id
   * @param {(window: MetaWindow) => void} act
   */
  const withWindow = (id, act) => [...followed.keys()].filter((it) => it.get_id() === id).forEach(act);
  const workspaceOf = (/** @type {string} */ id) => allWorkspaces().find((it) => workspaceId(it) === id);
  const now = () => global.display.get_current_time_roundtrip();

  return {
    screens,

    report() {
      changes.reported();
      const [focused, listed] = [global.display.focus_window, global.display.get_tab_list(Meta.TabList.NORMAL_ALL, null)];
      const byUse = focused ? [focused, ...listed] : listed;
      return {
        screens: screens(),
        windows: allWindows().map((it) => describe(it, byUse)),
        focused: focused?.get_id() ?? null,
        workspaces: allWorkspaces().map(workspaceId),
        workspace: workspaceId(global.workspace_manager.get_active_workspace()),
        held: isHeld,
      };
    },

    place: ({ window: id, frame: { x, y, width, height } }) =>
      withWindow(id, (window) => {
        setMaximized(window, false);
        // With a new size, the move would wait for the app.
        window.move_frame(true, x, y);
        window.move_resize_frame(true, x, y, width, height);
      }),

    set: ({ window: id, state, on }) =>
      withWindow(id, (window) => {
        if (state === "maximized") {
          setMaximized(window, on);
        } else if (state !== "parked") {
          const [yes, no] = { fullscreen: ["make_fullscreen", "unmake_fullscreen"], minimized: ["minimize", "unminimize"], above: ["make_above", "unmake_above"] }[state];
          window[on ? yes : no]();
        } else if (!on) {
          unpark(window.find_root_ancestor());
        } else if (!window.minimized && !window.get_transient_for() && window.can_minimize()) {
          parked.add(window);
          withoutEffect(window, () => window.minimize());
        }
      }),

    send: ({ window: id, workspace }) =>
      withWindow(id, (window) => workspaceOf(workspace) && !window.is_on_all_workspaces() && window.change_workspace(workspaceOf(workspace))),
    focus: ({ window }) => (window === null ? global.display.unset_input_focus(now()) : withWindow(window, (it) => Main.activateWindow(it, now()))),
    raise: ({ window }) => withWindow(window, (it) => it.raise()),
    close: ({ window }) => withWindow(window, (it) => it.delete(now())),
    go: ({ workspace }) => workspaceOf(workspace)?.activate(now()),
    lot() {},
    desktop() {
      throw new Error("it has no way to show the desktop. Go to an empty workspace");
    },
  };
}
