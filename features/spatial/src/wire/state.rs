//! The model as JSON, under SpacialShell's names. It has one shape for `state` and another for a
//! subscriber's first event, and this has the fields of both.

use deskhand_desktop::{Rect, Whereabouts, WindowId};
use deskhand_spatial_engine::{Pattern, Row, Screen, Tab, World};
use serde_json::{Value, json};

use crate::{Mode, apps::name_of};

pub fn of(mode: &Mode) -> Value {
    let world = mode.world();
    let model = world.model();
    let layouts = model.options.layouts.iter().map(|layout| {
        let zones =
            if let Pattern::Drawn(zones) = &layout.pattern { Some(zones.len()) } else { None };
        json!({ "id": layout.id, "name": layout.name, "builtin": zones.is_none(), "zones": zones })
    });
    json!({
        "v": 2,
        "capabilities": super::verbs().chain(["window-rows", "layouts", "problems"]).collect::<Vec<_>>(),
        "screens": (0..model.screens.len()).map(|at| screen(&world, at)).collect::<Vec<_>>(),
        "focus": { "screen": model.screen().monitor.id, "window": model.focus.window.map(|it| reference(&world, it)) },
        "layouts": layouts.collect::<Vec<_>>(),
        "problems": mode.problems().into_iter().map(|(cause, _)| cause).collect::<Vec<_>>(),
        "zen": model.is_zen,
        "locked": mode.is_locked(),
    })
}

fn reference(world: &World, window: WindowId) -> Value {
    json!({ "id": window, "pid": world.client(window).and_then(|client| client.process).unwrap_or(0) })
}

fn id_of(row: &Row) -> String {
    row.id.0.to_string()
}

fn screen(world: &World, at: usize) -> Value {
    let model = world.model();
    let own @ Screen { monitor, rows, .. } = &model.screens[at];
    let is_here = |tab: &&Tab| {
        let centre = tab.window.and_then(|it| world.client(it)).map(|client| client.frame.centre());
        centre.and_then(|it| model.screen_at(it)).unwrap_or(model.focus.screen) == at
    };
    let mut all_windows = Vec::new();
    let workspaces = rows.iter().enumerate().map(|(index, row)| {
        let in_view = model.tiling(at, row).windows;
        let windows: Vec<_> = row.tabs.iter().filter_map(|tab| window(world, tab, Some(row), &in_view)).collect();
        all_windows.extend(windows.iter().cloned());
        let placeholders = row.tabs.iter().filter(|tab| tab.window.is_none());
        json!({
            "id": id_of(row),
            "name": name_of(row, index),
            "symbol": row.symbol.as_deref().unwrap_or("layout-grid"),
            "category": row.category,
            "layout": row.layout,
            "splitColumns": row.columns,
            "pinned": row.is_pinned,
            "isActive": row.id == own.active().id,
            "isTrailingEmpty": index + 1 == rows.len(),
            "windowCount": windows.len(),
            "placeholders": placeholders.map(|it| json!({ "bundleID": it.app.key, "title": it.title })).collect::<Vec<_>>(),
            "windows": windows,
        })
    });
    let workspaces: Vec<_> = workspaces.collect();
    all_windows.extend(
        model.visitors.iter().filter(is_here).filter_map(|tab| window(world, tab, None, &[])),
    );
    json!({
        "display": monitor.id,
        "frame": monitor.frame,
        "visibleFrame": monitor.work_area,
        "isMain": monitor.is_primary,
        "isFocused": model.focus.screen == at,
        "isPaused": monitor.is_away,
        "isCoveredByFullscreen": model.is_covered(at),
        "activeIndex": own.active_index(),
        "activeWorkspaceId": id_of(own.active()),
        "workspaces": workspaces,
        "windows": all_windows,
    })
}

fn window(world: &World, tab: &Tab, row: Option<&Row>, in_view: &[WindowId]) -> Option<Value> {
    let client = world.client(tab.window?)?;
    let (reference, Rect { x, y, width, height }) = (reference(world, client.id), client.frame);
    Some(json!({
        "id": client.id,
        "pid": reference["pid"],
        "window": reference,
        "workspaceId": row.map(id_of),
        "title": tab.title,
        "appName": tab.app.name,
        "bundleID": tab.app.key,
        "isFocused": world.model().focus.window == tab.window,
        "isFloating": tab.is_floating,
        "isPinned": tab.is_pinned,
        "isHidden": tab.is_minimized,
        "isFullscreen": tab.is_fullscreen,
        "isUrgent": tab.is_urgent,
        "isParked": client.whereabouts == Whereabouts::Parked,
        "isVisibleUnderLayout": !tab.is_minimized && (tab.is_floating || in_view.contains(&client.id)),
        "frame": [x, y, width, height],
    }))
}

/// Each is a case for the engine's corpus as it stands.
pub fn descriptions(world: &World) -> Vec<Value> {
    let mut all: Vec<_> = world.clients().collect();
    all.sort_by_key(|(client, _)| client.id.0);
    all.into_iter()
        .map(|(client, verdict)| json!({ "verdict": verdict, "window": client }))
        .collect()
}
