"""A plan as arguments of sandbox-exec, for macOS. The last rule that matches wins."""

from pathlib import Path

from probant.agent.sandbox.plan import Plan

_SYSTEM = """/System /Library/Apple /Library/Developer /Library/Frameworks /Library/Java /Applications/Xcode.app
    /opt/homebrew/Cellar /opt/homebrew/opt /opt/homebrew/etc/ca-certificates /opt/homebrew/etc/openssl@3
    /private/var/db/dyld /private/var/db/timezone /private/var/select /dev/fd"""
_BASE = """(version 1)
(deny default)
(allow process-exec process-fork file-read-metadata ipc-posix-sem ipc-posix-shm pseudo-tty)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
"""
# With no network namespace, loopback would reach every server on the machine: it comes with the network only.
_NETWORK = """(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow system-socket)
(allow mach-lookup (global-name "com.apple.SystemConfiguration.configd") (global-name "com.apple.trustd.agent")
  (global-name "com.apple.SystemConfiguration.DNSConfiguration") (global-name "com.apple.networkd"))
"""


def arguments(plan: Plan) -> list[str]:
    """Paths go in as parameters, so that no file name is read as a rule."""
    paths: list[Path] = []

    def rule(action: str, targets: list[Path], kind: str = "subpath") -> str:
        first = len(paths)
        paths.extend(targets)
        filters = " ".join(f'({kind} (param "P{number}"))' for number in range(first, len(paths)))
        # A rule with no filter would apply to everything.
        return f"({action} {filters})\n" if targets else ""

    own = [plan.scratch.temp, plan.scratch.home(plan.network)]
    # Rules go by path, so a covered file must not be moved by renaming a folder above it.
    above = {folder for path in (*plan.hidden, *plan.protected) for folder in path.parents}
    profile = (
        _BASE
        + _NETWORK * plan.network
        + rule(
            "allow file-read*", [*map(Path, _SYSTEM.split()), *plan.readable, plan.scratch.settings, plan.root, *own]
        )
        + rule("allow file-write*", own if plan.read_only else [plan.root, *own])
        + rule("deny file-write*", plan.protected)
        + rule("deny file-write-unlink", sorted(above), "literal")
        + rule("deny file-read* file-write*", plan.hidden)
    )
    return ["-p", profile, *(f"-DP{number}={path}" for number, path in enumerate(paths)), "--"]
