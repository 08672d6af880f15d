"""Runs inside new namespaces and holds them open. For each byte on its socket, it sends back a loopback listener."""

import fcntl
import socket
import struct
import subprocess
import sys
from pathlib import Path

SIOCSIFFLAGS, IFF_UP = 0x8914, 1
# An administrator's settings apply whatever the home is, and may name a model's address or a key.
MACHINE_SETTINGS = ("/etc/claude-code", "/etc/codex", "/etc/gemini-cli")

if __name__ == "__main__":
    for folder in MACHINE_SETTINGS:
        if Path(folder).is_dir():
            subprocess.run(["mount", "-t", "tmpfs", "none", folder], check=True)
    with socket.socket() as control:
        fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    with socket.socket(fileno=int(sys.argv[1])) as channel:
        while channel.recv(1):
            with socket.create_server(("127.0.0.1", 0)) as listener:
                socket.send_fds(channel, [b"."], [listener.fileno()])
