//! Windows that come into a room without being members: those that the user fetches or opens.

use deskhand_desktop::{Client, Monitor, Pose, Size, Survey, Whereabouts, Write};
use deskhand_services::Placement;

use crate::desk::may_park;

/// A tile of the desktop's would lie under the members, so it floats until the room is left.
pub fn admit(placement: &Placement, survey: &Survey) {
    let monitor_of =
        |frame| &survey.monitors[Monitor::holding(&survey.monitors, frame).unwrap_or(0)];
    let afloat = |client: &Client, pose: Pose| {
        let monitor = monitor_of(pose.frame);
        let size = Size {
            width: monitor.work_area.width * 3 / 5,
            height: monitor.work_area.height * 3 / 5,
        };
        let frame = if pose.is_tiled { monitor.work_area.centred(size) } else { pose.frame };
        Pose { frame, is_tiled: false, is_minimized: false, ..pose }.writes(client, monitor)
    };
    let mut writes = Vec::new();
    for client in &survey.clients {
        let pose = placement.pose_of(client.id);
        if survey.summoned == Some(client.id) {
            writes.extend(afloat(client, pose.unwrap_or(client.pose())));
            writes.push(Write::Focus(client.id));
        } else if pose.is_none()
            && client.is_tiled
            && client.whereabouts == Whereabouts::Shown
            && may_park(client)
        {
            let covers_it = |it: &Client| {
                it.whereabouts == Whereabouts::Shown
                    && placement.pose_of(it.id).is_some()
                    && it.frame.intersection(client.frame).is_some()
            };
            if !client.is_fullscreen && survey.clients.iter().any(|it| covers_it(it)) {
                placement.borrow(survey, &[client.id]);
                writes.extend(afloat(client, client.pose()));
            }
        }
    }
    placement.write(writes);
}
