//! Volume through PulseAudio's protocol, which PipeWire speaks too.

use std::{io::BufReader, os::unix::net::UnixStream, path::PathBuf};

use deskhand_desktop::{SoundDevice, Volume};
use pulseaudio::protocol::{
    self, AuthParams, AuthReply, ChannelVolume, Command, CommandReply, GetSinkInfo, GetSourceInfo,
    Prop, Props, ProtocolError, PulseError, SetClientNameReply, SetDeviceMuteParams,
    SetDeviceVolumeParams, SinkInfo, SourceInfo,
};

use crate::{bus::CALL_TIMEOUT, environment::Environment, keyfile};

const FULL: u64 = 0x10000;
const COOKIE_BYTES: usize = 256;

struct Server {
    stream: BufReader<UnixStream>,
    version: u16,
}

pub fn change_volume(
    environment: &Environment,
    device: SoundDevice,
    change: &dyn Fn(Volume) -> Volume,
) -> Result<Volume, String> {
    let absent = "No sound server is running. Start PipeWire with pipewire-pulse, or PulseAudio";
    let stream = socket(environment).and_then(|it| UnixStream::connect(it).ok()).ok_or(absent)?;
    Server::greet(stream, environment).and_then(|mut it| it.change(device, change)).map_err(
        |error| match (error, device) {
            (ProtocolError::ServerError(PulseError::NoEntity), SoundDevice::Speakers) => {
                "There are no speakers. Connect some".into()
            }
            (ProtocolError::ServerError(PulseError::NoEntity), _) => {
                "There is no microphone. Connect one".into()
            }
            (error, _) => format!("The sound server failed: {error}. Restart it"),
        },
    )
}

fn socket(environment: &Environment) -> Option<PathBuf> {
    let named = environment.text("PULSE_SERVER").map(|it| it.trim_start_matches("unix:"));
    let usual = || Some(environment.folder("XDG_RUNTIME_DIR")?.join("pulse/native"));
    named.filter(|it| it.starts_with('/')).map(PathBuf::from).or_else(usual)
}

impl Server {
    fn greet(stream: UnixStream, environment: &Environment) -> Result<Self, ProtocolError> {
        stream.set_read_timeout(Some(CALL_TIMEOUT))?;
        let mut server = Self { stream: BufReader::new(stream), version: protocol::MAX_VERSION };
        let cookie = environment
            .user_config_folder()
            .and_then(|it| keyfile::read(&it.join("pulse/cookie")).ok());
        let cookie = cookie.unwrap_or(vec![0; COOKIE_BYTES]);
        let greeting = AuthParams {
            version: server.version,
            supports_shm: false,
            supports_memfd: false,
            cookie,
        };
        server.version =
            server.ask::<AuthReply>(Command::Auth(greeting))?.version.min(protocol::MAX_VERSION);
        let mut about = Props::new();
        about.set(Prop::ApplicationName, c"Deskhand");
        server.ask::<SetClientNameReply>(Command::SetClientName(about))?;
        Ok(server)
    }

    fn change(
        &mut self,
        device: SoundDevice,
        change: &dyn Fn(Volume) -> Volume,
    ) -> Result<Volume, ProtocolError> {
        let is_output = device == SoundDevice::Speakers;
        let (index, channels, muted) = if is_output {
            let default = GetSinkInfo { index: None, name: Some(c"@DEFAULT_SINK@".into()) };
            let sink: SinkInfo = self.ask(Command::GetSinkInfo(default))?;
            (sink.index, sink.cvolume, sink.muted)
        } else {
            let default = GetSourceInfo { index: None, name: Some(c"@DEFAULT_SOURCE@".into()) };
            let source: SourceInfo = self.ask(Command::GetSourceInfo(default))?;
            // With no microphone, the default is what the speakers play.
            if source.monitor_of_sink_index.is_some() {
                return Err(ProtocolError::ServerError(PulseError::NoEntity));
            }
            (source.index, source.cvolume, source.muted)
        };
        let levels = || channels.channels().iter().map(|it| u64::from(it.as_u32()));
        let loudest = levels().max().unwrap_or(0);
        let before = Volume { percent: ((loudest * 100 + FULL / 2) / FULL) as u32, muted };
        let (after, device_index) = (change(before), Some(index));
        if after.percent != before.percent {
            let (wanted, mut volume) =
                (u64::from(after.percent) * FULL / 100, ChannelVolume::empty());
            // The balance between the channels stays.
            let scaled =
                levels().map(|level| (level * wanted).checked_div(loudest).unwrap_or(wanted));
            scaled.for_each(|level| volume.push(protocol::Volume::from_u32_clamped(level as u32)));
            let command = if is_output { Command::SetSinkVolume } else { Command::SetSourceVolume };
            self.tell(command(SetDeviceVolumeParams { device_index, device_name: None, volume }))?;
        }
        if after.muted != before.muted {
            let command = if is_output { Command::SetSinkMute } else { Command::SetSourceMute };
            self.tell(command(SetDeviceMuteParams {
                device_index,
                device_name: None,
                mute: after.muted,
            }))?;
        }
        Ok(after)
    }

    /// Each is answered before the next is sent, so they need no numbers.
    fn send(&mut self, command: &Command) -> Result<(), ProtocolError> {
        protocol::write_command_message(self.stream.get_mut(), 0, command, self.version)
    }

    fn ask<T: CommandReply>(&mut self, command: Command) -> Result<T, ProtocolError> {
        self.send(&command)?;
        Ok(protocol::read_reply_message(&mut self.stream, self.version)?.1)
    }

    fn tell(&mut self, command: Command) -> Result<(), ProtocolError> {
        self.send(&command)?;
        protocol::read_ack_message(&mut self.stream).map(drop)
    }
}
