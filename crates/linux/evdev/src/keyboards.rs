//! All the machine's keyboards, as they come and go.

use std::{
    collections::HashSet,
    io,
    mem::MaybeUninit,
    os::fd::{AsFd, BorrowedFd, OwnedFd},
    path::{Path, PathBuf},
};

use deskhand_desktop::{Device, DeviceId, Error, Hold, Output, PortEvent, Result, Wishes};
use rustix::{
    event::{
        Timespec,
        epoll::{self, EventData, EventFlags},
    },
    fs::inotify::{self, WatchFlags},
};

use crate::{
    access,
    node::{Kind, Node},
    output::Lights,
};

const FOLDER: &str = "/dev/input";
const HOTPLUG: u64 = u64::MAX;

/// Its descriptor can be read when [`read`](Self::read) has something to do.
pub struct Keyboards {
    epoll: OwnedFd,
    hotplug: OwnedFd,
    nodes: Vec<Node>,
    /// Neither keyboards nor pointers. Closing a device is slow, so each is looked at only once.
    others: HashSet<PathBuf>,
    wishes: Wishes,
    lights: Lights,
    ids_made: u16,
    reported: Option<Vec<(Device, Hold)>>,
}

impl Keyboards {
    pub fn open(wishes: Wishes) -> Result<Self> {
        let watch = || {
            let hotplug =
                inotify::init(inotify::CreateFlags::CLOEXEC | inotify::CreateFlags::NONBLOCK)?;
            // udev grants access a moment after the file appears.
            let changes = WatchFlags::CREATE | WatchFlags::ATTRIB | WatchFlags::DELETE;
            inotify::add_watch(&hotplug, FOLDER, changes)?;
            let epoll = epoll::create(epoll::CreateFlags::CLOEXEC)?;
            epoll::add(&epoll, &hotplug, EventData::new_u64(HOTPLUG), EventFlags::IN)?;
            Ok((epoll, hotplug))
        };
        let (epoll, hotplug) = watch().map_err(|error: io::Error| {
            Error::Failed(format!("Cannot watch {FOLDER}: {error}. Check that udev is running"))
        })?;
        let (nodes, others, lights, reported) = Default::default();
        let mut keyboards =
            Self { epoll, hotplug, nodes, others, wishes, lights, ids_made: 0, reported };
        match keyboards.scan() {
            Some(denied) if keyboards.keyboards().next().is_none() => {
                Err(access::refusal(FOLDER, &denied))
            }
            _ => Ok(keyboards),
        }
    }

    /// It also tries again for those that were taken.
    pub fn wish(&mut self, wishes: Wishes) {
        if wishes.watches_pointers && !self.wishes.watches_pointers {
            self.others.clear();
        }
        self.wishes = wishes;
        self.scan();
    }

    pub fn show(&mut self, lights: Lights) {
        self.lights = lights;
        self.keyboards().filter(|it| it.hold == Hold::Grabbed).for_each(|node| node.show(lights));
    }

    pub fn grabbed(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.keyboards().filter(|node| node.hold == Hold::Grabbed).map(AsFd::as_fd)
    }

    /// `pass_on` gets what a keyboard's own wheel or mouse buttons do.
    pub fn read(&mut self, input: &mut Vec<PortEvent>, pass_on: &mut impl FnMut(Output)) {
        let mut ready = [MaybeUninit::uninit(); 16];
        let Ok((ready, _)) = epoll::wait(&self.epoll, &mut ready, Some(&Timespec::default()))
        else {
            return;
        };
        for id in ready.iter().map(|event| event.data.u64()) {
            let at = self.nodes.iter().position(|node| u64::from(node.device.id.0) == id);
            match at.map(|at| (at, self.nodes[at].read(input, pass_on), self.nodes[at].hold)) {
                Some((at, Err(_), _)) => self.forget(at),
                Some((_, _, Hold::Waiting)) => self.settle(),
                Some(_) => {}
                None => self.follow_hotplug(),
            }
        }
    }

    /// The keyboards, if they differ from the last answer.
    pub fn news(&mut self) -> Option<PortEvent> {
        let now = || self.keyboards().map(|node| (&node.device, &node.hold));
        let told = self.reported.iter().flatten().map(|(device, hold)| (device, hold));
        if self.reported.is_some() && told.eq(now()) {
            return None;
        }
        self.reported = Some(now().map(|(device, hold)| (device.clone(), *hold)).collect());
        self.reported.clone().map(PortEvent::Devices)
    }

    fn keyboards(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.kind == Kind::Keyboard)
    }

    fn forget(&mut self, at: usize) {
        let node = self.nodes.remove(at);
        let _never_added = epoll::delete(&self.epoll, &node);
    }

    fn follow_hotplug(&mut self) {
        let (mut buffer, mut gone) = ([MaybeUninit::uninit(); 1024], Vec::new());
        let mut changes = inotify::Reader::new(&self.hotplug, &mut buffer);
        while let Ok(change) = changes.next() {
            let name =
                change.file_name().filter(|_| change.events().contains(inotify::ReadFlags::DELETE));
            gone.extend(name.map(|name| Path::new(FOLDER).join(&*name.to_string_lossy())));
        }
        // The next device may get the same file.
        for path in gone {
            self.others.remove(&path);
            self.nodes
                .iter()
                .position(|node| node.path == path)
                .into_iter()
                .for_each(|at| self.forget(at));
        }
        self.scan();
    }

    /// Gives the error of a device that it may not open.
    fn scan(&mut self) -> Option<io::Error> {
        let files = std::fs::read_dir(FOLDER).into_iter().flatten().flatten();
        let files = files.filter(|file| file.file_name().as_encoded_bytes().starts_with(b"event"));
        let mut denied = None;
        for path in files.map(|file| file.path()) {
            if self.others.contains(&path) || self.nodes.iter().any(|node| node.path == path) {
                continue;
            }
            self.ids_made = self.ids_made.wrapping_add(1);
            let is_wanted = |node: &Node| match node.kind {
                Kind::Keyboard => true,
                Kind::Pointer => self.wishes.watches_pointers && node.hear_only_clicks().is_ok(),
                Kind::Other => false,
            };
            match Node::open(&path, DeviceId(self.ids_made)) {
                Ok(node) if is_wanted(&node) => self.nodes.push(node),
                Ok(_) => drop(self.others.insert(path)),
                Err(error) => {
                    denied = denied
                        .or(Some(error).filter(|it| it.kind() == io::ErrorKind::PermissionDenied))
                }
            }
        }
        self.settle();
        denied
    }

    fn settle(&mut self) {
        self.nodes.sort_by_key(|node| node.is_virtual);
        let mut has_rival = false;
        for node in &mut self.nodes {
            // Another remapper may take our output, and its own would then go round for ever.
            let is_ignored = (self.wishes.is_ignored)(&node.device) || node.is_virtual && has_rival;
            if node.kind != Kind::Keyboard || is_ignored {
                node.let_go();
            } else if node.hold != Hold::Grabbed {
                node.try_grab();
                if node.hold == Hold::Grabbed {
                    node.show(self.lights);
                }
            }
            has_rival |= node.hold == Hold::Taken;
            let is_heard = match node.kind {
                Kind::Keyboard => matches!(node.hold, Hold::Grabbed | Hold::Waiting),
                _ => self.wishes.watches_pointers,
            };
            let id = EventData::new_u64(node.device.id.0.into());
            let _already_so = match is_heard {
                true => epoll::add(&self.epoll, &*node, id, EventFlags::IN),
                false => epoll::delete(&self.epoll, &*node),
            };
        }
    }
}

impl AsFd for Keyboards {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.epoll.as_fd()
    }
}
