"""Images, ports and the options of `docker run`."""

import posixpath
import re
from functools import lru_cache
from typing import NamedTuple

from registry_site.launch.flags import Argument, Flag, FlagTable
from registry_site.records.hardware import Hardware
from registry_site.records.launch import Container, Mount

LOOPBACK = "127.0.0.1"
INTEL_DEVICE_PATHS = "/dev/dri/by-path:/dev/dri/by-path"
"""Intel's libraries find the cards by these links, which --device does not pass on."""

_DOCKER_HUB = re.compile(r"^(index\.|registry-1\.)?docker\.io/")
_SWITCHES = (
    "--rm",
    "--init",
    "--privileged",
    "--read-only",
    "--detach -d",
    "--interactive -i",
    "--tty -t",
    "-it -ti",
    "-itd -idt -tid -tdi -dit -dti -dt -td -di -id",
    "--publish-all -P",
    "--no-healthcheck",
    "--oom-kill-disable",
    "--quiet -q",
    "--sig-proxy",
    "--disable-content-trust",
    "--replace",
    "--no-hosts",
    "--use-api-socket",
)
RARE_SWITCHES = ("--env-host", "--rmi", "--tls-verify", "--http-proxy")
"""These take no value either. They stay out of `OPTIONS`, which would change how stored records are read."""
_ALIASED = (
    "--publish -p",
    "--volume -v",
    "--env -e",
    "--network --net",
    "--memory -m",
    "--user -u",
    "--workdir -w",
    "--label -l",
)
OPTIONS = FlagTable(
    [
        *(Flag(tuple(names.split()), "nothing") for names in _SWITCHES),
        *(Flag(tuple(names.split()), "one") for names in _ALIASED),
    ]
)

_GPU_OPTIONS = {
    "nvidia": ("--gpus", "all", "--ipc", "host"),
    "amd": ("--device", "/dev/kfd", "--device", "/dev/dri", "--ipc", "host"),
    "intel": ("--device", "/dev/dri", "-v", INTEL_DEVICE_PATHS, "--ipc", "host"),
}


class ImageName(NamedTuple):
    name: str
    tag: str | None
    digest: str | None

    @classmethod
    @lru_cache(maxsize=256)
    def parse(cls, image: str) -> "ImageName":
        named, _, digest = image.partition("@")
        name, colon, tag = named.rpartition(":")
        if not colon or "/" in tag:
            name, tag = named, ""
        return cls(_DOCKER_HUB.sub("", name), tag or None, digest or None)


class PortMapping(NamedTuple):
    address: str | None
    outside: str | None
    inside: str

    @classmethod
    def parse(cls, text: str) -> "PortMapping":
        *before, inside = text.rsplit(":", 2)
        address, outside = ["", "", *before][-2:]
        return cls(address or None, outside or None, inside)

    def on_loopback(self) -> str:
        return f"127.0.0.1:{self.outside or self.inside.partition('/')[0]}:{self.inside}"


def is_loopback(host: str) -> bool:
    return bool(re.fullmatch(r"(\w+://)?(127(\.\d+){3}|localhost|::1|\[::1\])(:\d+)?/?", host))


def read_options(container: Container) -> list[Argument]:
    return list(OPTIONS.read(container.options))


def has_option(container: Container, name: str) -> bool:
    return any(given.name == name for given in read_options(container))


def keeps_entrypoint(container: Container) -> bool:
    return container.entrypoint is None and not has_option(container, "--entrypoint")


def uses_host_network(container: Container) -> bool:
    return any(given.name == "--network" and given.value == "host" for given in read_options(container))


def port_mappings(container: Container) -> list[PortMapping]:
    among_options = [given.value for given in read_options(container) if given.name == "--publish" and given.value]
    return [PortMapping.parse(text) for text in (*container.ports, *among_options)]


def gpu_options(hardware: Hardware) -> tuple[str, ...]:
    return () if hardware.kind == "cpu" else _GPU_OPTIONS.get(hardware.vendor, ())


def lacks_gpu(container: Container, hardware: Hardware) -> bool:
    """Options replace the defaults, so one that names no device leaves the container without it."""
    grants = ("--gpus", "--device", "--runtime", "--privileged")
    return bool(container.options and gpu_options(hardware)) and not any(has_option(container, name) for name in grants)


def is_named_volume(source: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z0-9][\w.-]+", source))


def mount_around(container: Container | None, path: str) -> Mount | None:
    """The mount through which a path inside the container is reached."""
    inside = normal_path(path) + "/"
    around = (
        [mount for mount in container.mounts if inside.startswith(normal_path(mount.target).rstrip("/") + "/")]
        if container
        else []
    )
    return max(around, key=lambda mount: len(mount.target), default=None)


def normal_path(path: str) -> str:
    return posixpath.normpath(re.sub("^/+", "/", path))
