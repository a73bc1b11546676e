//! The session's own message buses.

use crate::{
    Process, Result,
    process::output_of,
    sandbox::{Sandbox, create_dir},
    wait::TIMEOUT,
};

/// Starts a session bus that can activate only the services installed in the session.
pub(crate) fn start_session_bus(sandbox: &mut Sandbox) -> Result<()> {
    let root = sandbox.root.display().to_string();
    let user_services = format!("{root}/home/.local/share/dbus-1/services");
    // The bus only watches folders that exist when it starts.
    create_dir(user_services.as_ref())?;
    // Any user is let in, because the test may be root. The folder's mode keeps others out.
    let config = format!(
        r#"<busconfig>
  <type>session</type>
  <listen>unix:path={root}/run/bus</listen>
  <auth>EXTERNAL</auth>
  <servicedir>{user_services}</servicedir>
  <servicedir>{root}/share/dbus-1/services</servicedir>
  <policy context="default">
    <allow user="*"/>
    <allow own="*"/>
    <allow send_destination="*" eavesdrop="true"/>
    <allow eavesdrop="true"/>
  </policy>
</busconfig>
"#
    );
    let config = sandbox.write("bus.conf", config)?;
    let mut command = sandbox.command("dbus-daemon");
    command.args(["--nofork", "--print-address", "--config-file"]).arg(config);
    let mut bus = sandbox.spawn_logged("bus", &mut command)?;
    bus.first_line()?;
    sandbox.keep(bus);
    Ok(())
}

pub(crate) fn connect(sandbox: &Sandbox) -> Result<zbus::blocking::Connection> {
    let address = sandbox.env["DBUS_SESSION_BUS_ADDRESS"].to_string_lossy();
    Ok(zbus::blocking::connection::Builder::address(&*address)?.method_timeout(TIMEOUT).build()?)
}

/// Starts the accessibility bus as if a screen reader were on; returns it and its address.
pub(crate) fn start_accessibility_bus(sandbox: &Sandbox) -> Result<(Process, String)> {
    let mut command = sandbox.command("at-spi-bus-launcher");
    command.args(["--launch-immediately", "--a11y=1", "--screen-reader=1"]);
    let mut launcher = sandbox.spawn_logged("accessibility", &mut command)?;
    let address = launcher.ready(|_| {
        let mut ask = sandbox.command("dbus-send");
        ask.args(["--session", "--print-reply=literal", "--dest=org.a11y.Bus"]);
        output_of(ask.args(["/org/a11y/bus", "org.a11y.Bus.GetAddress"]), b"").ok()
    })?;
    Ok((launcher, String::from_utf8(address)?.trim().to_owned()))
}
