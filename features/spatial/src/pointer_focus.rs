//! Focus that follows the mouse, once it has come to rest.

use deskhand_desktop::{Point, Whereabouts};
use deskhand_spatial_engine::{Command, TabCommand, World};

/// `None` where that would bury a floating window, since focusing a tile raises it.
pub fn for_rest_at(world: &World, point: Point) -> Option<Command> {
    let model = world.model();
    let window = model.tile_at(point).filter(|window| Some(*window) != model.focus.window)?;
    let (tile, screen) = (world.client(window)?.frame, model.screen_at(point)?);
    let floating =
        model.tabs().filter(|tab| tab.is_floating).filter_map(|tab| world.client(tab.window?));
    let mut floating = floating.filter(|client| client.whereabouts == Whereabouts::Shown);
    let is_clear = !model.is_covered(screen)
        && floating.all(|client| client.frame.intersection(tile).is_none());
    is_clear.then_some(Command::Tab(Some(model.tab(window)?.id), TabCommand::Focus))
}
