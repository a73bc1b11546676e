//! Volume through PulseAudio's protocol, which PipeWire speaks too.

use std::{
    io::{BufReader, Read},
    os::unix::net::UnixStream,
    path::PathBuf,
};

use deskhand_desktop::{SoundDevice, Volume};
use pulseaudio::protocol::{
    self, AuthParams, AuthReply, ChannelMap, ChannelVolume, Command, CommandReply, CommandTag,
    GetSinkInfo, GetSourceInfo, Prop, Props, ProtocolError, PulseError, SampleSpec,
    SetClientNameReply, SetDeviceMuteParams, SetDeviceVolumeParams, TagStructReader,
};

use crate::{bus::CALL_TIMEOUT, environment::Environment, keyfile};

const FULL: u64 = 0x10000;
const COOKIE_BYTES: usize = 256;

/// How the descriptions of a sink and of a source both begin.
struct Device {
    index: u32,
    channels: ChannelVolume,
    muted: bool,
    /// A sink's monitor, or the sink that a source is the monitor of.
    monitor: Option<u32>,
}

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
    named.map(PathBuf::from).or_else(usual).filter(|it| it.is_absolute())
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
        let Device { index, channels, muted, monitor } = self.describe(match device {
            SoundDevice::Speakers => Command::GetSinkInfo(GetSinkInfo {
                index: None,
                name: Some(c"@DEFAULT_SINK@".into()),
            }),
            SoundDevice::Microphone => Command::GetSourceInfo(GetSourceInfo {
                index: None,
                name: Some(c"@DEFAULT_SOURCE@".into()),
            }),
        })?;
        // With no microphone, the default is what the speakers play.
        if !is_output && monitor.is_some() {
            return Err(ProtocolError::ServerError(PulseError::NoEntity));
        }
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

    /// The crate's own reader fails on the rest of the reply if a sink can pass on TrueHD or DTS-HD.
    fn describe(&mut self, command: Command) -> Result<Device, ProtocolError> {
        self.send(&command)?;
        let length = protocol::read_descriptor(&mut self.stream)?.length;
        let mut bytes = Vec::new();
        self.stream.by_ref().take(length.into()).read_to_end(&mut bytes)?;
        let mut bytes = &bytes[..];
        let mut reply = TagStructReader::new(&mut bytes, self.version);
        if let (CommandTag::Error, _number) = (reply.read_enum()?, reply.read_u32()?) {
            return Err(ProtocolError::ServerError(reply.read_enum()?));
        }
        let (index, _names) = (reply.read_u32()?, [reply.read_string()?, reply.read_string()?]);
        let _format_and_module =
            (reply.read::<SampleSpec>()?, reply.read::<ChannelMap>()?, reply.read_index()?);
        Ok(Device {
            index,
            channels: reply.read()?,
            muted: reply.read_bool()?,
            monitor: reply.read_index()?,
        })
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
