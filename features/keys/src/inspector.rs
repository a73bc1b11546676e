//! Shows each key as it is decided. Those may be a password, so it always asks on screen, and a
//! sign stays up for as long as it runs.

use deskhand_core::{
    Error, Result,
    command::{Call, Caller},
    palette::Question,
};
use serde_json::to_value;

use crate::{Keys, trace::Traced};

const LINES_ON_SCREEN: usize = 6;

pub async fn inspect(call: Call) -> Result<()> {
    let keys = call.host.service::<Keys>();
    let is_streamed = matches!(call.caller, Caller::Client(_));
    if !is_streamed && keys.tracer.borrow().is_inspecting() {
        keys.stop_inspecting();
        return Ok(());
    }
    let body = match is_streamed {
        true => "A program asks to see every key that you press, in every app, passwords too.",
        false => {
            "Every key that you press will show on screen, passwords too. Run this again to stop."
        }
    };
    let question = Question {
        title: "Inspect Keys?".into(),
        body: body.into(),
        answers: vec!["Cancel".into(), "Inspect".into()],
        // An Enter that was meant for something else must not agree for a program.
        default: usize::from(!is_streamed),
    };
    if call.unless_cancelled(async { Ok(call.host.palette().ask(question).await) }).await?
        != Some(1)
    {
        return Err(Error::cancelled());
    }

    let (events, _listening) = keys.listen(true);
    keys.require_engine().await?;
    let follow = async {
        while let Ok(traced) = events.recv().await {
            match is_streamed {
                true => call.stream(to_value(traced)?).await?,
                false => show(&keys, traced),
            }
        }
        Ok(())
    };
    let outcome = call.unless_cancelled(follow).await;
    keys.goings.borrow_mut().inspected.clear();
    outcome
}

fn show(keys: &Keys, Traced { event, key, repeat, binding, output, .. }: Traced) {
    if repeat || event.starts_with('-') && binding.is_none() {
        return;
    }
    let unbound = match output.last().and_then(|sent| sent.strip_prefix('+')) {
        Some(sent) if sent == &event[1..] => "not bound".into(),
        Some(sent) => format!("sends {sent}"),
        None => "sends nothing".into(),
    };
    let line = binding.map_or((key, unbound), |binding| {
        let line = binding.line.map(|line| format!(" (line {line})")).unwrap_or_default();
        (binding.keys, keys.caption(&binding.action) + &line)
    });
    let mut goings = keys.goings.borrow_mut();
    if goings.inspected.len() == LINES_ON_SCREEN {
        goings.inspected.pop_front();
    }
    goings.inspected.push_back(line);
    drop(goings);
    keys.show_banner();
}
