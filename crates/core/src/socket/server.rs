//! Threads do the reading and writing, so a slow client never holds up the main one.

use std::{
    fs::Permissions,
    io::{BufRead, BufReader, Read, Write},
    os::unix::{
        fs::PermissionsExt,
        net::{UnixListener, UnixStream},
    },
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use async_channel::{Receiver, Sender};
use futures_lite::FutureExt;
use rustix::event::{PollFd, PollFlags, poll};
use serde_json::{Value, json};

use super::{Body, Claim, PROTOCOL_VERSION, Reply, Request};
use crate::{
    Error, Host, Result,
    command::{Caller, Client},
    tasks::Task,
};

const MAX_REQUEST_BYTES: u64 = 1024 * 1024;

/// How many replies may wait for one client before its commands have to.
const UNSENT_REPLIES: usize = 64;

/// How long the last replies get to leave at exit.
const FAREWELL: Duration = Duration::from_millis(500);

/// Serves the socket until it is dropped.
pub struct Server {
    claim: Claim,
    _serving: Task,
    /// Each reply carries a clone until it is written, so the channel closes once all are.
    unwritten: Option<Arc<mpsc::Sender<()>>>,
    all_written: mpsc::Receiver<()>,
}

type Outgoing = (Value, Option<Arc<mpsc::Sender<()>>>);

struct Incoming {
    request: Result<Request>,
    replies: Sender<Outgoing>,
    connected: Receiver<()>,
}

impl Server {
    pub fn start(host: &Host, claim: Claim) -> Result<Self> {
        let address = &claim.address;
        // We hold the lock, so whatever lies there was left by a daemon that died.
        let _ = std::fs::remove_file(address.path());
        let listener =
            UnixListener::bind(address.path()).map_err(|error| address.failure(&error))?;
        std::fs::set_permissions(address.path(), Permissions::from_mode(0o600))
            .map_err(|error| address.failure(&error))?;
        let (arrived, arrivals) = async_channel::bounded::<Incoming>(UNSENT_REPLIES);
        let accept = move || {
            for stream in listener.incoming() {
                let arrived = arrived.clone();
                match stream {
                    Ok(stream) => spawn(move || converse(&stream, &arrived)),
                    // Out of descriptors, most likely: trying again at once would spin.
                    Err(_) => thread::sleep(Duration::from_millis(100)),
                }
            }
        };
        spawn(accept);

        let (unwritten, all_written) = mpsc::channel();
        let unwritten = Arc::new(unwritten);
        let (serving_host, token) = (host.clone(), Arc::downgrade(&unwritten));
        let serving = host.tasks.spawn(async move {
            while let Ok(incoming) = arrivals.recv().await {
                let answer = answer(serving_host.clone(), incoming, token.clone());
                serving_host.tasks.spawn(answer).detach();
            }
        });
        Ok(Self { claim, _serving: serving, unwritten: Some(unwritten), all_written })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(self.claim.address.path());
        self.unwritten = None;
        let _ = self.all_written.recv_timeout(FAREWELL);
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) {
    if let Err(error) = thread::Builder::new().name("socket".into()).spawn(work) {
        tracing::warn!("cannot serve the control socket: {error}");
    }
}

async fn answer(host: Host, incoming: Incoming, token: std::sync::Weak<mpsc::Sender<()>>) {
    let Incoming { request, replies, connected } = incoming;
    let id = request.as_ref().map_or(Value::Null, |request| request.id.clone());
    let send_line = async |line| {
        let _client_gone = replies.send((line, token.upgrade())).await;
    };
    let send =
        async |body| send_line(json!(Reply { id: id.clone(), v: PROTOCOL_VERSION, body })).await;
    let by_verb = request.as_ref().ok().and_then(|request| host.commands.of_verb(&request.cmd));
    let (items, streamed) = async_channel::bounded(1);
    let run = async {
        let Request { cmd, args, yes, cwd, .. } = request?;
        let id = by_verb.as_ref().map_or(&cmd, |command| &command.id);
        host.run(
            id,
            args,
            Caller::Client(Client {
                yes,
                is_agent: false,
                folder: cwd.map(Into::into),
                items,
                connected,
            }),
        )
        .await
    };
    // The stream of a verb is its reply, then bare lines, and then the end of the connection.
    let forward = async {
        let mut has_replied = false;
        while let Ok(item) = streamed.recv().await {
            if by_verb.is_none() {
                send(Body::Item { item }).await;
                continue;
            }
            if !std::mem::replace(&mut has_replied, true) {
                send(Body::Success { ok: true, data: Value::Null }).await;
            }
            send_line(item).await;
        }
        has_replied
    };
    match futures_lite::future::zip(run.boxed_local(), forward).await {
        (_, true) => drop(replies.close()),
        (Ok(data), _) => send(Body::Success { ok: true, data }).await,
        (Err(Error { kind, message, data }), _) => {
            send(Body::Failure { ok: false, error: message, code: kind, data }).await;
        }
    }
}

fn converse(stream: &UnixStream, arrived: &Sender<Incoming>) {
    let (replies, outgoing) = async_channel::bounded::<Outgoing>(UNSENT_REPLIES);
    let Ok(mut writer) = stream.try_clone() else { return };
    spawn(move || {
        while let Ok((reply, _unwritten)) = outgoing.recv_blocking() {
            if writer.write_all(format!("{reply}\n").as_bytes()).is_err() {
                break;
            }
        }
        let _ = writer.shutdown(std::net::Shutdown::Both);
    });

    let (_connection, connected) = async_channel::bounded(1);
    let mut reader = BufReader::new(stream);
    let mut too_long = false;
    while !too_long {
        let mut line = Vec::new();
        match reader.by_ref().take(MAX_REQUEST_BYTES).read_until(b'\n', &mut line) {
            Ok(0) | Err(_) => break,
            Ok(_) if line.trim_ascii().is_empty() => continue,
            Ok(read) => too_long = read as u64 == MAX_REQUEST_BYTES,
        }
        let request = serde_json::from_slice(&line).map_err(|error| {
            Error::wrong_call(match too_long {
                true => "The request is over 1 MB".into(),
                false => format!("A request is one line of JSON, {{id, cmd, args}}: {error}"),
            })
        });
        let incoming = Incoming { request, replies: replies.clone(), connected: connected.clone() };
        if arrived.send_blocking(incoming).is_err() {
            return;
        }
    }
    drop(replies);
    // `echo ... | socat` closes its writing half and still wants the answer: wait for both halves.
    let _ =
        rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(stream, PollFlags::empty())], None));
}
