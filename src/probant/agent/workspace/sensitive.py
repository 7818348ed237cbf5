"""Which files are secret, protected or not the project's own, unless the user says otherwise."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

# Names are compared in lower case, as macOS compares them.
SECRET_FOLDERS = frozenset({".ssh", ".aws", ".gnupg", ".azure", ".kube", ".password-store"})
SETTINGS_FILE = "probant.toml"
# Where a home folder keeps logins and history. It matters only when the workspace holds the home folder.
PRIVATE_AT_HOME = (".config", ".local/share/keyrings", ".mozilla", ".docker", ".claude", ".codex", "Library")
# What a login shell runs.
STARTUP_AT_HOME = (".bashrc", ".bash_profile", ".profile", ".zshrc", ".zshenv", ".zprofile", ".gitconfig")
CACHES = frozenset({"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis"})

_INSTALLED = frozenset({".git", ".hg", ".svn", "node_modules", ".tox", ".nox"})
_INSTALL_MARKS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG")
_SECRET_NAME = re.compile(
    r"""\.env(?:rc|[._-].*|~)? | .*\.(?:env|pem|key|p12|pfx|jks|keystore|ppk|kdbx|tfstate(?:\.backup)?)
    | id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]*)? | [._]netrc | \.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials)
    | \.?(?:secrets?|credentials)\.(?:json|toml|ya?ml|ini) | client_secret.*\.json | service[-_]account.*\.json
    | \.\w+_history""",
    re.VERBOSE | re.DOTALL,
)
_TEMPLATE = re.compile(r"(?:^|[._-])(?:example|sample|template|dist)(?:\.env)?$")
_LOGIN = re.compile(rb"(?i)auth|token|passw|secret|://[^/\s]*@")
_LARGEST_SNIFFED = 1_000_000


def is_secret(path: Path) -> bool:
    """Whether files of this name and place usually hold credentials: `.env`, private keys, `.ssh`..."""
    return is_secret_below(path, path.parts)


def is_secret_below(path: Path, parts: Sequence[str]) -> bool:
    """The same, where only the last `parts` of the path count."""
    if any(part.lower() in SECRET_FOLDERS for part in parts):
        return True
    name = path.name.lower()
    # A folder named .env is a virtualenv.
    if not parts or not has_secret_name(name) or os.path.isdir(path):  # noqa: PTH112 (pathlib's may raise)
        return False
    if name == ".npmrc":
        return holds_login(path)
    if name.endswith(".pem"):
        content = _content(path) or b""
        return b"PRIVATE KEY" in content or not re.search(rb"-----BEGIN (?:CERTIFICATE|PUBLIC KEY)", content)
    return True


def has_secret_name(name: str) -> bool:
    name = name.lower()
    return bool(_SECRET_NAME.fullmatch(name)) and not _TEMPLATE.search(name)


def holds_login(path: Path) -> bool:
    """Whether a package manager's settings may hold a password or a token."""
    content = _content(path)
    return content is None or bool(_LOGIN.search(content))


def is_installed(folder: Path) -> bool:
    """Whether a folder holds dependencies, build products or version history, and not the project's files."""
    return folder.name in _INSTALLED or any(os.path.lexists(f"{folder}/{mark}") for mark in _INSTALL_MARKS)


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() and path.stat().st_size <= _LARGEST_SNIFFED else None
    except OSError:
        return None
