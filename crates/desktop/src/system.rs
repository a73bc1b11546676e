use crate::Result;

/// The machine's and the session's services. Every call waits for one, and an error names the one
/// that is missing.
pub trait System: Send + Sync {
    fn request(&self, request: SessionRequest) -> Result<()>;

    /// False in doubt, unlike a [`Presence`](crate::Presence).
    fn is_locked(&self) -> bool;

    /// The installed programs that lock the screen, the best first.
    fn lockers(&self) -> Vec<String>;

    /// Tells the player that is playing, or else the last that did. `None` if none is running.
    fn tell_player(&self, request: PlayerRequest) -> Result<Option<Playback>>;

    /// Of the default device. Gives what it is afterwards.
    fn change_volume(
        &self,
        device: SoundDevice,
        change: &dyn Fn(Volume) -> Volume,
    ) -> Result<Volume>;

    /// Gives whether the desktop is dark now.
    fn toggle_dark_mode(&self) -> Result<bool>;

    /// Gives the names of the disks that can be taken out now. One that fails holds up no other.
    fn eject_all(&self) -> Result<Vec<String>>;

    /// Gives whether it is on now.
    fn toggle_bluetooth(&self) -> Result<bool>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SessionRequest {
    /// Asks whoever locks this session to do it. There may be nobody.
    Lock,
    /// Where [`Connection::switch_screens_off`](crate::Connection::switch_screens_off) cannot.
    ScreensOff,
    Suspend,
    Reboot,
    Shutdown,
    Logout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlayerRequest {
    PlayPause,
    Next,
    Previous,
}

/// How a player was before a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Playback {
    pub was_playing: bool,
    pub title: Option<String>,
    /// It has something to play, or a track to go to.
    pub could_obey: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoundDevice {
    Speakers,
    Microphone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Volume {
    /// It may be over 100.
    pub percent: u32,
    pub muted: bool,
}
