//! From the input's bytes to the lines on offer, while it is still coming.

use std::{
    cell::RefCell,
    collections::HashMap,
    io::{BufRead, BufReader, Read},
    rc::Rc,
    time::Duration,
};

use async_channel::Sender;
use deskhand_core::{Error, Host, tasks::on_worker};
use deskhand_search::Lines;

use crate::{
    Options,
    line::{self, Extra, UNSHOWN},
};

const READ_BYTES: usize = 256 * 1024;
const MAX_LINE_BYTES: u64 = 1024 * 1024;
const MAX_INPUT_BYTES: usize = 512 * 1024 * 1024;
const BATCHES_AHEAD: usize = 64;
/// Between batches the palette gets to read keys and draw.
const BREATH: Duration = Duration::from_millis(2);

pub struct Choices {
    /// As they are searched.
    pub lines: Lines,
    pub is_complete: bool,
    /// By line, for the few that have any.
    extras: HashMap<usize, Extra>,
}

#[derive(Default)]
struct Batch {
    lines: Vec<u8>,
    extras: Vec<(usize, Extra)>,
}

impl Choices {
    pub fn new(options: &Options) -> Self {
        Self {
            lines: Lines::new(options.matching, options.case),
            is_complete: false,
            extras: HashMap::new(),
        }
    }

    pub fn shown(&self, line: usize) -> &[u8] {
        self.lines.get(line).split(|byte| *byte == UNSHOWN).next().unwrap_or_default()
    }

    pub fn is_heading(&self, line: usize) -> bool {
        self.extras.get(&line).is_some_and(|extra| extra.is_heading)
    }

    pub fn icon(&self, line: usize) -> Option<&str> {
        self.extras.get(&line)?.icon.as_deref()
    }

    pub fn original(&self, line: usize) -> &[u8] {
        let original = self.extras.get(&line).and_then(|extra| extra.original.as_deref());
        original.unwrap_or_else(|| self.lines.get(line))
    }
}

/// Starts reading now. The future adds to `choices` until the input ends.
pub fn follow<R: Read + Send + 'static>(
    host: Host,
    choices: Rc<RefCell<Choices>>,
    input: R,
    options: &Options,
) -> impl Future<Output = ()> + use<R> {
    let (sender, batches) = async_channel::bounded(BATCHES_AHEAD);
    let options = options.clone();
    let outcome = on_worker(move || read(input, &options, &sender));
    async move {
        while let Ok(first) = batches.recv().await {
            let ready = std::iter::from_fn(|| batches.try_recv().ok()).take(BATCHES_AHEAD);
            for batch in std::iter::once(first).chain(ready) {
                let mut choices = choices.borrow_mut();
                choices.lines.extend(&batch.lines);
                choices.extras.extend(batch.extras);
            }
            host.palette().refresh();
            host.tasks.sleep(BREATH).await;
        }
        choices.borrow_mut().is_complete = true;
        host.palette().refresh();
        if let Err(error) = outcome.await.flatten() {
            host.report(&error);
        }
    }
}

fn read(input: impl Read, options: &Options, out: &Sender<Batch>) -> Result<(), Error> {
    let separator = options.separator;
    let mut input = BufReader::with_capacity(READ_BYTES, input);
    let (mut batch, mut line, mut total) = (Batch::default(), Vec::new(), 0);
    let failed = |error| Error::failed(format!("Cannot read the input: {error}"));
    for number in 0.. {
        // The next read may block, and what has come so far should be on screen meanwhile.
        if !batch.lines.is_empty() && !input.buffer().contains(&separator) {
            let _chooser_gone = out.send_blocking(std::mem::take(&mut batch));
        }
        line.clear();
        let length = input.by_ref().take(MAX_LINE_BYTES).read_until(separator, &mut line);
        match length.map_err(failed)? {
            0 => break,
            // Each line costs some memory besides its text.
            length => total += length + 32,
        }
        let is_cut = line.pop_if(|last| *last == separator).is_none();
        if is_cut && line.len() as u64 == MAX_LINE_BYTES || total > MAX_INPUT_BYTES {
            let cause = "The input is over 512 MB, or has a line over 1 MB; the rest is left out";
            return Err(Error::failed(cause));
        }
        let extra = line::add(&line, options, &mut batch.lines);
        batch.extras.extend(Some((number, extra)).filter(|(_, it)| *it != Extra::default()));
    }
    Ok(())
}
