//! The kernel's table of mounts, as fstab(5) describes it.

use std::{ffi::OsString, os::unix::ffi::OsStringExt};

use deskhand_desktop::Mount;

/// And all of FUSE but `fuseblk`, which is a disk.
const NOT_LOCAL: &str = "9p afs autofs ceph cifs coda davfs devtmpfs fuse glusterfs lustre ncpfs nfs \
    nfs4 proc smb3 smbfs sysfs vboxsf virtiofs";

pub fn read() -> Vec<Mount> {
    parse(&std::fs::read("/proc/self/mounts").unwrap_or_default())
}

fn parse(table: &[u8]) -> Vec<Mount> {
    let mount = |line: &[u8]| {
        let mut fields = line.split(|byte| *byte == b' ').skip(1);
        let (point, kind) = (unescape(fields.next()?), str::from_utf8(fields.next()?).ok()?);
        let is_local = !NOT_LOCAL.split(' ').any(|it| Some(it) == kind.split('.').next());
        Some(Mount { point: point.into(), is_local })
    };
    table.split(|byte| *byte == b'\n').filter_map(mount).collect()
}

/// Blanks and backslashes are written as three octal digits.
fn unescape(field: &[u8]) -> OsString {
    let mut parts = field.split(|byte| *byte == b'\\');
    let mut bytes = parts.next().unwrap_or_default().to_vec();
    for (digits, rest) in parts.filter_map(|part| part.split_at_checked(3)) {
        bytes.extend(u8::from_str_radix(&String::from_utf8_lossy(digits), 8));
        bytes.extend(rest);
    }
    OsString::from_vec(bytes)
}

#[cfg(test)]
mod tests {
    #[test]
    fn servers_and_programs_are_not_local() {
        let table =
            b"/dev/sdb1 /media/My\\040Disk fuseblk rw 0 0\nhost: /a\\134b fuse.sshfs rw 0 0\n\
            host:/x /net nfs4 rw 0 0\n";
        let mounts = super::parse(table);
        let mounts =
            Vec::from_iter(mounts.iter().map(|it| (it.point.to_str().unwrap(), it.is_local)));
        assert_eq!(mounts, [("/media/My Disk", true), ("/a\\b", false), ("/net", false)]);
    }
}
