//! Which open window stands for each member of a room.

use deskhand_desktop::WindowId;

/// In characters.
const SHORTEST_SIMILAR: usize = 4;
const LONGEST_NEEDED_PREFIX: usize = 12;

pub struct Wanted<'a> {
    /// The one that it was last time.
    pub window: Option<WindowId>,
    pub title: &'a str,
}

pub struct Candidate<'a> {
    pub window: WindowId,
    pub title: &'a str,
    pub is_in_another_room: bool,
}

type Pass<'a> = &'a dyn Fn(&Wanted, &Candidate) -> bool;

/// The position of a candidate for each member, each used once. `is_of_app` is asked about a member and a
/// candidate, and `fold` takes the case and the accents from a title.
pub fn match_members(
    members: &[Wanted],
    open: &[Candidate],
    is_of_app: impl Fn(usize, usize) -> bool,
    fold: impl Fn(&str) -> String,
) -> Vec<Option<usize>> {
    let passes: [Pass; 5] = [
        &|member, it| member.window == Some(it.window),
        &|member, it| !member.title.is_empty() && member.title == it.title,
        &|member, it| !it.is_in_another_room && are_similar(&fold(member.title), &fold(it.title)),
        &|_, it| !it.is_in_another_room,
        &|_, _| true,
    ];
    let mut chosen = vec![None; members.len()];
    for fits in passes {
        for (nth, member) in members.iter().enumerate() {
            let is_it = |at: &usize| {
                !chosen.contains(&Some(*at)) && is_of_app(nth, *at) && fits(member, &open[*at])
            };
            chosen[nth] = chosen[nth].or_else(|| (0..open.len()).find(is_it));
        }
    }
    chosen
}

fn are_similar(a: &str, b: &str) -> bool {
    let shorter = a.chars().count().min(b.chars().count());
    let shared = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    shorter >= SHORTEST_SIMILAR
        && (a.contains(b)
            || b.contains(a)
            || shared >= (2 * shorter).div_ceil(3).min(LONGEST_NEEDED_PREFIX))
}
