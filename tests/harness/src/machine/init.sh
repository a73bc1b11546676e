#!/busybox sh
# shellcheck shell=dash
# The virtual machine's first process. The TEST_ variables come from the kernel's command line.
set -e
umask 022
/busybox mkdir -p /bin /host /changes /system
/busybox --install -s /bin
export PATH=/bin
xargs modprobe -a </lib/modules/wanted

share() {
    mount -t 9p -o "trans=virtio,version=9p2000.L,msize=512000,$1" "$2" "$3"
}

# The host's files, with every change kept in memory.
share ro,cache=loose host /host
mount -t tmpfs tmpfs /changes
mkdir -m 755 /changes/upper /changes/work
mount -t overlay -o lowerdir=/host,upperdir=/changes/upper,workdir=/changes/work overlay /system
cp -a /lib/modules /system/lib/

mount -t proc proc /system/proc
mount -t sysfs sysfs /system/sys
mount -t devtmpfs devtmpfs /system/dev
mkdir /system/dev/pts /system/dev/shm
mount -t devpts devpts /system/dev/pts
mount -t tmpfs -o mode=755 tmpfs /system/run
mount -t tmpfs tmpfs /system/dev/shm
mount -t tmpfs tmpfs /system/tmp
# What the host has set up for its own keyboards must not count here.
for folder in /system/etc/udev/rules.d /system/etc/libinput; do
    [ ! -d $folder ] || mount -t tmpfs -o mode=755 tmpfs $folder
done

# The project may lie in /tmp.
for folder in "$TEST_PROJECT" "$TEST_TARGET"; do
    if [ ! -e "/system$folder" ]; then
        mkdir -p "/system$folder"
        mount -o bind "/host$folder" "/system$folder"
    fi
done
share rw failures "/system$TEST_TARGET/test-failures"

cp /busybox /system/run/busybox
export PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root LANG=C.UTF-8
# shellcheck disable=SC2016
exec /busybox switch_root /system /bin/sh -c '
    cd "$TEST_FOLDER" && "$TEST_PROGRAM" --exact "$TEST_NAME" --include-ignored --nocapture --color never
    # Setting the terminal waits until all that was printed has left it.
    stty sane
    /run/busybox reboot -f'
