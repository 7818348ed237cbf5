"""What a command needs from outside the workspace: the system, interpreters, and a few variables."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from probant.agent.workspace.sensitive import holds_login

_SYSTEM = "/usr /bin /sbin /lib /lib32 /lib64 /libx32 /nix/store /gnu/store /sys/devices/system/cpu"
# Not all of /etc, where services keep their passwords.
_SYSTEM_SETTINGS = """alternatives ca-certificates* crypto-policies fonts gai.conf group host.conf hosts java* ld.so.*
    ld-musl* locale.alias localtime machine-id magic maven mime.types nsswitch.conf os-release passwd perl php
    pki/ca-trust pki/java pki/tls/cert.pem pki/tls/certs protocols python3* R resolv.conf services ssl/cert.pem
    ssl/certs ssl/openssl.cnf terminfo texmf timezone"""
_MANAGERS = """.pyenv .nvm .rustup .cargo/bin .asdf .volta .rbenv .rvm .sdkman .bun/bin .ghcup .elan .local/bin
    .local/lib .local/pipx .local/share/pipx .local/share/uv/python .local/share/uv/tools .local/share/mise
    .local/share/fnm .tool-versions .config/git/ignore Library/Python"""
_PACKAGE_CACHES = ".cargo/registry .cargo/git go/pkg/mod .m2/repository"
_PACKAGE_SETTINGS = ".config/pip/pip.conf .pip/pip.conf .config/uv/uv.toml .npmrc .cargo/config.toml"
_BESIDE_BIN = "bin lib lib64 libexec include share/terminfo pyvenv.cfg conda-meta ssl Cellar opt"
# Go and Java need all of their installation.
_WHOLE_IF = ("go.env", "release")
_OFTEN_LINKED = "python python3 node npm git go java ruby dotnet"
_VIRTUALENVS = (".venv", "venv", "env", ".env")

_HOMES = """VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT RBENV_ROOT NVM_DIR RUSTUP_HOME ASDF_DATA_DIR VOLTA_HOME JAVA_HOME
    GOROOT DOTNET_ROOT"""
_PLAIN = re.compile(
    r"LANG|LANGUAGE|LC_(?:ALL|CTYPE|COLLATE|MESSAGES|MONETARY|NUMERIC|TIME)|TZ|USER|LOGNAME|PYTHONPATH|NODE_PATH"
    r"|LD_LIBRARY_PATH|PYENV_VERSION|RUSTUP_TOOLCHAIN|DEVELOPER_DIR|SDKROOT"
)
_FOR_NETWORK = re.compile(
    r"(?i)(?:https?|all|no)_proxy|(?:PIP|UV)_(?:(?:EXTRA_)?INDEX_URL|DEFAULT_INDEX|TRUSTED_HOST)|NPM_CONFIG_REGISTRY"
    r"|GOPROXY"
)
_CERTIFICATES = "SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE NODE_EXTRA_CA_CERTS PIP_CERT"
# Nobody is there to page, to type a password or to write a message.
_UNATTENDED = {"TERM": "dumb", "NO_COLOR": "1", "PAGER": "cat", "GIT_TERMINAL_PROMPT": "0", "GIT_EDITOR": "true"}


def environment(root: Path, network: bool) -> dict[str, str]:
    """The user's language and toolchain, and nothing else. The workspace's virtualenv is active."""
    wanted = _HOMES.split() + (_CERTIFICATES.split() if network else [])
    variables = {
        name: value
        for name, value in os.environ.items()
        if name in wanted or _PLAIN.fullmatch(name) or (network and _FOR_NETWORK.fullmatch(name) and "@" not in value)
    }
    path = _search_path()
    if virtualenv := _virtualenv(root):
        variables["VIRTUAL_ENV"] = str(virtualenv)
        path.insert(0, virtualenv / "bin")
    # Unbuffered, so that a command that runs out of time has shown what it printed.
    return variables | _UNATTENDED | {"PATH": ":".join(map(str, path)), "PYTHONUNBUFFERED": "1"}


def at_home(network: bool) -> list[str]:
    """What the private home folder links to in the real one.

    Package caches are read-only, so a command that may download starts from empty ones.
    """
    home = Path.home()
    if network:
        others = [name for name in _PACKAGE_SETTINGS.split() if not holds_login(home / name)]
    else:
        others = _PACKAGE_CACHES.split()
    return [name for name in (*_MANAGERS.split(), *others) if os.path.exists(home / name)]  # noqa: PTH110


def readable(root: Path, network: bool) -> list[Path]:
    """The files and folders outside `root` that commands may read. None holds another, or the home folder."""
    home = Path.home()
    paths = [*map(Path, _SYSTEM.split()), *(home / name for name in at_home(network))]
    paths += [path for pattern in _SYSTEM_SETTINGS.split() for path in Path("/etc").glob(pattern)]
    variables = _HOMES.split() + (_CERTIFICATES.split() if network else [])
    paths += [Path(os.environ[name]) for name in variables if name in os.environ]
    if network and not holds_login(Path("/etc/pip.conf")):
        paths.append(Path("/etc/pip.conf"))
    paths += _installations(root)
    if own := worktree_folder(root):
        paths.append(own.parent.parent)
    found = set()
    for path in paths:
        real = Path(os.path.realpath(path))
        too_wide = any(folder.is_relative_to(real) for folder in (root, home.resolve())) and real != Path("/usr")
        if path.is_absolute() and os.path.exists(real) and not too_wide and not real.is_relative_to(root):  # noqa: PTH110
            # A link in the workspace is the agent's to aim, so only what it was just seen to name is taken.
            found |= {real} if path.is_relative_to(root) else {real, Path(os.path.normpath(path))}
    return sorted(path for path in found if found.isdisjoint(path.parents))


def trusted_program(program: str, root: Path) -> str | None:
    """A program on the PATH, but never from the workspace, where the agent could have put it."""
    folders = [folder for folder in os.get_exec_path() if Path(folder).is_absolute()]
    outside = [folder for folder in folders if not Path(os.path.realpath(folder)).is_relative_to(root)]
    return shutil.which(program, path=os.pathsep.join(outside))


def _search_path() -> list[Path]:
    folders = [Path(folder) for folder in os.environ.get("PATH", os.defpath).split(":")]
    return list(dict.fromkeys(folder for folder in (*folders, Path(sys.prefix, "bin")) if folder.is_absolute()))


def _virtualenv(root: Path) -> Path | None:
    """The workspace's own, unless the user has activated one."""
    if os.environ.get("VIRTUAL_ENV", sys.prefix) != sys.prefix:
        return None
    return next((root / name for name in _VIRTUALENVS if os.path.isfile(root / name / "pyvenv.cfg")), None)  # noqa: PTH113


def _installations(root: Path) -> Iterator[Path]:
    """Each folder of programs, with the libraries beside it."""
    folders = [folder for folder in _search_path() if not Path(os.path.realpath(folder)).is_relative_to(root)]
    folders = [folder for folder in folders if not folder.is_relative_to(root)]
    virtualenvs = [root / name for name in _VIRTUALENVS] + [folder.parent for folder in _search_path()]
    for virtualenv in virtualenvs:
        if os.path.isfile(virtualenv / "pyvenv.cfg"):  # noqa: PTH113
            if not (real := virtualenv.resolve()).is_relative_to(root):
                folders.append(real / "bin")
            folders += _interpreter_folders(virtualenv / "bin" / "python", root)
    programs = filter(None, (trusted_program(name, root) for name in _OFTEN_LINKED.split()))
    folders += [real.parent for program in programs if not (real := Path(program).resolve()).is_relative_to(root)]
    for folder in dict.fromkeys(folders):
        yield folder
        if folder.name == "shims" or any(os.path.isfile(folder.parent / name) for name in _WHOLE_IF):  # noqa: PTH113
            yield folder.parent
        elif folder.name == "bin" and folder.parent not in (Path.home(), Path("/")):
            yield from (folder.parent / name for name in _BESIDE_BIN.split())


def _interpreter_folders(link: Path, root: Path) -> Iterator[Path]:
    """The Python installations that a virtualenv's interpreter leads through. Other folders are not opened."""
    for _ in range(8):
        if not os.path.islink(link):  # noqa: PTH114
            return
        link = Path(os.path.normpath(link.parent / link.readlink()))
        prefix = link.parent.parent
        outside = not prefix.is_relative_to(root) and not Path(os.path.realpath(prefix)).is_relative_to(root)
        if outside and link.parent.name == "bin" and any(prefix.glob("lib*/p*3*/os.py")):
            yield link.parent


def worktree_folder(root: Path) -> Path | None:
    """Where its repository keeps a linked worktree's index, if it names this worktree in return."""
    try:
        if not (root / ".git").is_file():
            return None
        own = (root / (root / ".git").read_text(encoding="utf-8").removeprefix("gitdir:").strip()).resolve()
        named = (own / (own / "gitdir").read_text(encoding="utf-8").strip()).resolve()
    except (OSError, ValueError, RuntimeError):
        return None
    return own if named == root / ".git" and own.parent.name == "worktrees" else None
