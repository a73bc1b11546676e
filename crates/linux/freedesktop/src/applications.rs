use std::path::Path;

use deskhand_desktop::{
    App, Applications, Error, Finding, IconTheme, Job, Launch, Result, RunningJob, Watch,
};

use crate::{Session, entries, icons, launch, watch};

/// `deskhand doctor` names no more broken entries than this.
const MAX_BROKEN_SHOWN: usize = 10;

fn not_started(command: &[String], cause: &str) -> Error {
    Error::Failed(format!("Cannot start {}: {cause}", command.first().map_or("", String::as_str)))
}

impl Applications for Session {
    fn scan(&self) -> Vec<App> {
        let scan = entries::scan(&self.environment);
        for (path, reason) in &scan.broken {
            tracing::warn!("{} is left out: {reason}", path.display());
        }
        scan.apps
    }

    fn fingerprint(&self) -> Option<u64> {
        Some(entries::fingerprint(&self.environment))
    }

    fn watch(&self, changed: Box<dyn Fn() + Send + Sync>) -> Watch {
        let environment = self.environment.clone();
        let plan = move |plan: &mut watch::Plan| {
            entries::plan_watch(&environment, plan);
            icons::plan_watch(&environment, plan);
        };
        watch::start(plan, changed)
    }

    fn launch(&self, launch: &Launch) -> Result<()> {
        launch::launch(self, launch)
            .map_err(|cause| Error::Failed(format!("Cannot start {}: {cause}", launch.app.name)))
    }

    fn run(&self, command: &[String]) -> Result<()> {
        launch::run(self, command).map_err(|cause| not_started(command, &cause))
    }

    fn start(&self, job: &Job) -> Result<RunningJob> {
        launch::start_job(self, job).map_err(|cause| not_started(&job.command, &cause))
    }

    fn reveal(&self, path: &Path) -> Result<()> {
        launch::reveal(self, path)
            .map_err(|cause| Error::Failed(format!("Cannot show {}: {cause}", path.display())))
    }

    fn icon_theme(&self, name: Option<&str>) -> Box<dyn IconTheme> {
        Box::new(icons::Icons::new(self.environment.clone(), name))
    }

    fn diagnose(&self) -> Vec<Finding> {
        let scan = entries::scan(&self.environment);
        let mut findings = vec![match scan.apps.len() {
            0 => Finding::fails(
                "Applications",
                "no desktop entries were found",
                "Check that XDG_DATA_DIRS includes /usr/share",
            ),
            count => Finding::works("Applications", format!("{count} found")),
        }];
        findings.extend(scan.broken.iter().take(MAX_BROKEN_SHOWN).map(|(path, reason)| {
            let detail = format!("{} is left out: {reason}", path.display());
            Finding::fails("Desktop entry", detail, "Mend the file or remove it")
        }));
        findings.push(icons::diagnose(&self.environment));
        findings.extend(launch::diagnose(self));
        findings
    }
}
