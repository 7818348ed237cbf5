"""Commands known to do what `probant undo` cannot take back, or to need the network.

These lists decide when to ask. They are no boundary, since any program can do the same: the sandbox is.
"""

import posixpath
import re
from collections.abc import Callable

from probant.agent.permissions.script import PYTHON, sweeps_caches
from probant.agent.permissions.words import Word, Words, from_subcommand, has_option, operands, program

_ALWAYS = re.compile(
    r"sudo|su|doas|pkexec|shutdown|reboot|halt|poweroff|init|telinit|systemctl|launchctl|mkfs(?:\..+)?|mkswap|fdisk"
    r"|sfdisk|parted|wipefs|diskutil|shred|crontab|killall|dropdb|sendmail|passwd|userdel|umount|iptables"
)
_PUBLISHING = {
    "publish": ("npm", "pnpm", "yarn", "cargo", "uv", "poetry", "hatch", "pdm", "flit"),
    "unpublish": ("npm",),
    "upload": ("twine",),
    "push": ("docker", "podman", "gem"),
    "prune": ("docker", "podman"),
    "apply": ("terraform", "tofu", "kubectl"),
    "destroy": ("terraform", "tofu"),
    "delete": ("kubectl", "gh", "gcloud", "az"),
    "merge": ("gh",),
}
# A subcommand of git, with the options or words that make it lose work. With none, it always may.
_GIT_LOSSES = {
    **dict.fromkeys(("push", "send-email", "filter-branch", "filter-repo", "prune", "update-ref", "rebase"), ()),
    **dict.fromkeys(("clean", "restore"), ()),
    "reset": ("--hard", "--merge"),
    "checkout": ("-f", "--force", "-B", "--", "."),
    "switch": ("-f", "--force", "--discard-changes", "-C"),
    "branch": ("-D", "-M", "-f", "--force"),
    "tag": ("-d", "--delete", "-f", "--force"),
    "stash": ("drop", "clear"),
    "reflog": ("expire", "delete"),
    "gc": ("--prune",),
    "rm": ("-f", "--force"),
    "worktree": ("-f", "--force"),
}
_REBUILT = re.compile(r"__pycache__|\.\w+_cache|\.tox|\.nox|build|dist|htmlcov|node_modules|.*\.egg-info")

_DOWNLOADERS = ("curl", "wget")
_REMOTE = ("ssh", "scp", "sftp", "ftp", "telnet", "ping", "dig", "nslookup", "gh", "uvx")
_FETCHING = {
    "pip": ("install", "download", "wheel", "index"),
    "pipx": ("install", "run", "upgrade"),
    "uv": ("add", "sync", "lock", "install"),
    "cargo": ("install", "fetch", "update", "add"),
    "go": ("get", "install", "download", "tidy"),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), ("install", "i", "ci", "add", "update", "upgrade", "dlx")),
    **dict.fromkeys(("poetry", "pdm", "pipenv", "pixi", "composer"), ("install", "add", "lock", "update", "sync")),
    **dict.fromkeys(
        ("conda", "mamba", "micromamba", "apt", "apt-get", "dnf", "brew", "gem", "bundle"),
        ("install", "update", "upgrade", "create"),
    ),
}
_GIT_FETCHING = ("fetch", "pull", "push", "ls-remote")
_LOOPBACK = re.compile(r"(?:\w+://)?(?:localhost|127\.0\.0\.1|\[::1\])(?::[\w${}]+)?(?:/.*)?")


def is_irreversible(words: Words, is_scratch: Callable[[Word], bool]) -> bool:
    """`is_scratch` says whether a path lies in the workspace or in temporary files."""
    name, given = program(words), operands(words)
    if name == "git":
        return _loses_git_work(words)
    if name in ("rm", "unlink"):
        recursive = has_option(words, "-r", "-R", "--recursive")
        return any(word.kind == "unknown" for word in words) or not all(
            is_scratch(word) and (not recursive or _is_rebuilt(word)) for word in given
        )
    if name in ("chmod", "chown", "chgrp"):
        return has_option(words, "-R", "--recursive") and not all(map(is_scratch, given[1:]))
    if name == "dd":
        targets = [word._replace(text=word.text[3:]) for word in given if word.text.startswith("of=")]
        return not all(map(is_scratch, targets))
    if name in ("find", "rsync") and not sweeps_caches(words):
        return any(word.text.lstrip("-").startswith("delete") for word in words if word.is_option)
    return bool(_ALWAYS.fullmatch(name)) or any(name in _PUBLISHING.get(word.text, ()) for word in given[:3])


def runs_download(commands: list[Words]) -> bool:
    """Something is downloaded, and an interpreter reads its program from standard input."""
    return any(program(words) in _DOWNLOADERS for words in commands) and any(
        (PYTHON.fullmatch(program(words)) or program(words) in ("sh", "bash", "node", "perl", "ruby", "php"))
        and operands(words)[:1] in ([], [Word("-")])
        for words in commands
    )


def needs_network(words: Words) -> bool:
    name, given = re.sub(r"^pip[\d.]+$", "pip", program(words)), [word.text for word in operands(words)]
    if any(word.text in ("--offline", "--no-index", "--help", "--version") for word in words):
        return False
    if name == "git":
        subcommand = program(from_subcommand(words))
        return subcommand in _GIT_FETCHING or (subcommand == "clone" and any(":" in text for text in given))
    if name in _DOWNLOADERS:
        # The sandbox has a loopback of its own, for a server that the same command starts.
        addresses = [text for text in given if "://" in text or _LOOPBACK.fullmatch(text)]
        return not addresses or not all(map(_LOOPBACK.fullmatch, addresses))
    subcommands = given[:2] if given[:1] in (["pip"], ["tool"], ["mod"]) else given[:1]
    return name in _REMOTE or any(text in _FETCHING.get(name, ()) for text in subcommands)


def _loses_git_work(words: Words) -> bool:
    rest = from_subcommand(words)
    name = program(rest)
    if any(word.text.lower().startswith("alias.") for word in words) or (rest and rest[0].kind != "exact"):
        return True
    if name not in _GIT_LOSSES or (name == "clean" and has_option(rest[:2], "-n", "--dry-run")):
        return False
    if name == "restore" and [word.text for word in rest if word.is_option] == ["--staged"]:
        return any(word.kind == "unknown" for word in rest)
    signs = _GIT_LOSSES[name]
    options = [sign for sign in signs if sign.strip("-") and sign.startswith("-")]
    return not signs or has_option(rest, *options) or any(word.may_be(sign) for word in rest[1:] for sign in signs)


def _is_rebuilt(word: Word) -> bool:
    """Whether a folder is one that tools make again, or a temporary one."""
    path = posixpath.normpath(word.text)
    return path.startswith("/tmp/") or bool(_REBUILT.fullmatch(posixpath.basename(path)))
