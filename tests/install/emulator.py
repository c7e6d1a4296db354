"""An emulated ARM board: a Cortex-A53 with 512 MB, a screen, a keyboard and a USB sound card."""

import json
import re
import socket
import subprocess

import numpy as np
from PIL import Image

SCREEN = (800, 480)
SAMPLE_RATE = 48_000
# Only a hang should reach this. The guest's own clock counts its instructions, a nanosecond for
# each, so a slow host neither trips its timeouts nor starves its sound card.
READ_TIMEOUT = 1800
_WAV_HEADER = 44
_MACHINE = f"""
    -machine virt -cpu cortex-a53 -m 512 -icount shift=0 -nic none -display none -no-reboot
    -kernel vmlinuz -initrd initrd -drive file=disk,format=raw,if=virtio,cache=unsafe
    -device virtio-gpu-pci,xres={SCREEN[0]},yres={SCREEN[1]} -device virtio-keyboard-pci
    -device qemu-xhci -device usb-audio,audiodev=card
    -audiodev wav,id=card,path=sound.wav,out.frequency={SAMPLE_RATE}
    -serial chardev:shell -mon chardev=monitor,mode=control
"""
# Boot messages go to the screen, as on a Pi. The serial line has a root shell. With addresses
# that are not random, QEMU translates each program only once.
_KERNEL = (
    "console=ttyAMA0 console=tty1 loglevel=4 panic=-1 norandmaps mitigations=off "
    "systemd.debug_shell=ttyAMA0 systemd.mask=serial-getty@ttyAMA0.service"
)


class Board:
    """Boots the `vmlinuz`, `initrd` and `disk` in a folder. It has no network."""

    def __init__(self, folder, *kernel_options):
        self._folder, self._heard = folder, 0
        (self._shell, shell), (monitor, control) = socket.socketpair(), socket.socketpair()
        ends = {"shell": shell.fileno(), "monitor": control.fileno()}
        command = ["qemu-system-aarch64", *_MACHINE.split()]
        command += ["-append", " ".join([_KERNEL, *kernel_options])]
        for name, number in ends.items():
            command += ["-chardev", f"socket,id={name},fd={number}"]
        with shell, control, monitor:
            self._qemu = subprocess.Popen(command, cwd=folder, pass_fds=list(ends.values()))
            self._shell.settimeout(READ_TIMEOUT)
            monitor.settimeout(READ_TIMEOUT)
            self._monitor = monitor.makefile("rw")

    def __enter__(self):
        try:
            self._order("qmp_capabilities")
            self._read_until(r"# $")
            self.run(
                "stty -F /dev/ttyAMA0 -echo cols 999; bind 'set enable-bracketed-paste off'; PS1="
            )
            self.run("export SYSTEMD_PAGER= SYSTEMD_COLORS=0")
            self.run("until [ -S /run/systemd/private ]; do sleep 1; done")
            self.run("systemctl is-system-running --wait", check=False)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._qemu.kill()
        self._qemu.wait()
        self._monitor.close()
        self._shell.close()

    def run(self, command, check=True):
        """Run a shell's command as root, and give what it printed."""
        print(f"$ {command}", flush=True)
        self._shell.sendall(f"{{ {command}; }} </dev/null; echo status=$?.\n".encode())
        found = self._read_until(r"(?s)\A(.*)status=(\d+)\.\n")
        assert not check or found[2] == "0", found[1]
        return found[1].strip()

    def power_off(self):
        self._shell.sendall(b"systemctl poweroff\n")
        while self._shell.recv(4096):
            pass

    def press(self, *keys):
        self._order("send-key", keys=[{"type": "qcode", "data": key} for key in keys])

    def screen(self):
        self._order("screendump", filename="screen.ppm")
        with Image.open(self._folder / "screen.ppm") as picture:
            # It has another size until the driver starts.
            return picture.convert("RGB").resize(SCREEN)

    def sound(self):
        """The left channel of what the card has played since `forget_sound`, from -1 to 1."""
        samples = np.fromfile(self._folder / "sound.wav", "<i2")[_WAV_HEADER // 2 :]
        return samples[::2][self._heard :] / 32768

    def forget_sound(self):
        self._heard += len(self.sound())

    def _read_until(self, pattern):
        text = ""
        while not (found := re.search(pattern, text)):
            piece = self._shell.recv(65536).decode(errors="replace")
            assert piece, f"QEMU ended with status {self._qemu.wait()}"
            print(piece, end="", flush=True)
            text += piece.replace("\r", "")
        return found

    def _order(self, name, **arguments):
        print(json.dumps({"execute": name, "arguments": arguments}), file=self._monitor, flush=True)
        while "return" not in (reply := json.loads(self._monitor.readline())):
            assert "error" not in reply, reply
