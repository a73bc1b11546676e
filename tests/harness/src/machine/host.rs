//! The host's half of a test: boot the machine, have it run the test, and pass on the verdict.

use std::{
    env, fs,
    os::unix::{
        fs::{PermissionsExt, symlink},
        process::CommandExt,
    },
    path::Path,
    process::Command,
    time::Duration,
};

use rustix::process::{Signal, set_parent_process_death_signal};

use super::{INSIDE, SOCKETS, monitor};
use crate::{Process, Result, process::output_of, require, session::target_folder, wait::poll_for};

/// Less than nextest allows, so that a test that hangs still shows its output.
const LONGEST_RUN: Duration = Duration::from_secs(8 * 60);
/// The test runner's summary. Its exit code would not tell a pass from a name that matched nothing.
const PASSED: &str = "test result: ok. 1 passed";

/// Whether the test passed.
pub(super) fn run_in_guest(test: &str) -> Result<bool> {
    let target = target_folder()?;
    let kernel = target.join("machine");
    if !kernel.join("vmlinuz").exists() {
        return Err(format!("{} has no kernel: run scripts/setup full", kernel.display()).into());
    }
    let failures = target.join("test-failures");
    fs::create_dir_all(&failures)?;
    // Not `$TMPDIR`: socket paths must be short.
    let scratch = tempfile::Builder::new().prefix("deskhand-machine-").tempdir_in("/tmp")?;
    let initramfs = scratch.path().join("initramfs");
    fs::write(&initramfs, pack_initramfs(&kernel, &scratch.path().join("files"))?)?;

    let mut qemu = Command::new(require("qemu-system-x86_64"));
    qemu.args(["-accel", "tcg", "-machine", "pc,vmport=off", "-m", "1536", "-nodefaults"]);
    qemu.args(["-nic", "none", "-display", "none", "-serial", "stdio", "-no-reboot"]);
    qemu.arg("-kernel").arg(kernel.join("vmlinuz")).arg("-initrd").arg(initramfs);
    qemu.arg("-append").arg(command_line(test, &target)?);
    share(&mut qemu, Path::new("/"), "mount_tag=host,readonly=on");
    share(&mut qemu, &failures, "mount_tag=failures");
    wire_monitor_to_guest(&mut qemu, &scratch.path().join("monitor"));
    qemu.args(["-device", "virtio-mouse-pci"]);
    for socket in SOCKETS {
        qemu.arg("-device").arg(format!("bochs-display,id={socket},romfile="));
    }
    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe { qemu.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?)) };

    let mut qemu = Process::try_spawn(&mut qemu, b"", None)?;
    let ended = poll_for(LONGEST_RUN, || (!qemu.is_running()).then_some(()));
    let console = qemu.stdout().replace('\r', "");
    eprint!("{console}{}", qemu.stderr());
    ended.ok_or(format!("it still ran after {LONGEST_RUN:?}"))?;
    Ok(console.contains(PASSED))
}

fn pack_initramfs(kernel: &Path, folder: &Path) -> Result<Vec<u8>> {
    fs::create_dir(folder)?;
    symlink(require("busybox"), folder.join("busybox"))?;
    symlink(kernel.join("lib"), folder.join("lib"))?;
    fs::write(folder.join("init"), include_str!("init.sh"))?;
    fs::set_permissions(folder.join("init"), fs::Permissions::from_mode(0o755))?;
    let names = output_of(Command::new(require("find")).arg("-L").current_dir(folder), b"")?;
    let mut cpio = Command::new(require("cpio"));
    cpio.args(["--create", "--format=newc", "--dereference", "--owner=0:0"]);
    output_of(cpio.current_dir(folder), &names)
}

/// The kernel hands what it does not know to the first process, as variables.
fn command_line(test: &str, target: &Path) -> Result<String> {
    // Without `softrepeat` nothing repeats, because QEMU's keyboard does not do it itself.
    let mut line = format!(
        "console=ttyS0 quiet panic=-1 mitigations=off atkbd.softrepeat=1 {INSIDE}=1 TEST_NAME={test}"
    );
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize()?;
    for (name, path) in [
        ("TEST_FOLDER", env::current_dir()?),
        ("TEST_PROGRAM", env::current_exe()?),
        ("TEST_PROJECT", project),
        ("TEST_TARGET", target.to_owned()),
    ] {
        line += &format!(" {name}=\"{}\"", path.display());
    }
    Ok(line)
}

fn share(qemu: &mut Command, folder: &Path, options: &str) {
    let path = folder.to_string_lossy().replace(',', ",,");
    qemu.arg("-virtfs");
    qemu.arg(format!("local,path={path},security_model=none,multidevs=remap,{options}"));
}

/// QEMU connects to its own monitor, and shows the connection to the guest as a serial port.
fn wire_monitor_to_guest(qemu: &mut Command, socket: &Path) {
    let socket = socket.display();
    qemu.arg("-chardev").arg(format!("socket,id=monitor,path={socket},server=on,wait=off"));
    qemu.arg("-chardev").arg(format!("socket,id=port,path={socket}"));
    qemu.args(["-mon", "chardev=monitor,mode=control", "-device", "virtio-serial-pci"]);
    qemu.arg("-device").arg(format!("virtserialport,chardev=port,name={}", monitor::PORT));
}
