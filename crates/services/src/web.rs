//! Small documents from the web. Nothing is fetched that the user has not asked for.

use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(10);

/// Of at most `limit` bytes. It blocks.
pub fn fetch_text(url: &str, limit: usize) -> Result<String, ureq::Error> {
    let config =
        ureq::Agent::config_builder().timeout_global(Some(PATIENCE)).user_agent("deskhand");
    let mut response = config.build().new_agent().get(url).call()?;
    response.body_mut().with_config().limit(limit as u64).read_to_string()
}
