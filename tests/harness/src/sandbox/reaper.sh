#!/bin/sh
# Ends a session when its standard input closes, which happens however the test ends.
# The session's processes are those that inherited its mark, so a daemon that left its parent and
# process group is found too, and nothing else is.
folder=$1

members() {
    grep -lszxF "HARNESS_SESSION=$folder" /proc/[0-9]*/environ | cut -d/ -f3
}

read -r _

# SIGTERM comes first so that an X server removes its socket.
signal=TERM
round=0
while pids=$(members) && [ -n "$pids" ] && [ $round -lt 500 ]; do
    for pid in $pids; do
        kill -s $signal "$pid"
    done
    round=$((round + 1))
    [ $round -lt 25 ] || signal=KILL
    sleep 0.02
done

# A test may have made folders read-only.
find "$folder" -type d ! -perm -u+rwx -exec chmod u+rwx {} \;
rm -rf "$folder"
