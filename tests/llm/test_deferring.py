"""The quicker import of the SDKs changes nothing but the time. Each test needs a process that has not loaded them."""

import subprocess
import sys
from pathlib import Path

OPENING = f"""
import sys
from concurrent.futures import ThreadPoolExecutor
sys.path.insert(0, {str(Path(__file__).parents[1])!r})
from chat_server import ChatServer, Fail
from probant.llm import open_chat
from probant.llm.chat import ChatMessage, Unavailable
from probant.llm.deferring import defer_sdk_packages
defer_sdk_packages()
"""


def printed(script, folder):
    return subprocess.check_output([sys.executable, "-c", OPENING + script], cwd=folder, text=True).split()


def test_threads_that_fail_at_once_each_get_the_sdks_error(tmp_path):
    script = """
def ask(chat):
    try:
        chat.reply("", [ChatMessage("user", "Hi")])
    except Unavailable:
        return "refused"
with ChatServer(lambda request: Fail(401)) as server, ThreadPoolExecutor(8) as pool:
    chats = [server.chat("anthropic"), server.chat("openai")]
    print(sum(name.startswith(("anthropic.types", "openai.types")) for name in sys.modules) < 50)
    print(*pool.map(ask, chats * 4))
"""
    assert printed(script, tmp_path) == ["True", *["refused"] * 8]


def test_a_name_that_only_the_real_package_gives_is_there_for_every_thread(tmp_path):
    (tmp_path / "openai").mkdir()
    (tmp_path / "openai/__init__.py").write_text("import time\nprint('once')\ntime.sleep(0.1)\nlate = 1\n")
    script = """
import openai
with ThreadPoolExecutor(4) as pool:
    print(*pool.map(lambda name: getattr(openai, name, None), ["late", "late", "absent", "late"]))
"""
    assert printed(script, tmp_path) == ["once", "1", "1", "None", "1"]


def test_an_sdk_that_needs_its_own_order_of_imports_gets_it(tmp_path):
    (tmp_path / "openai").mkdir()
    (tmp_path / "openai/__init__.py").write_text("import sys\nsys.prepared = True\nfrom ._client import OpenAI\n")
    (tmp_path / "openai/_client.py").write_text("import sys\nassert sys.prepared\nOpenAI = dict\n")
    assert printed("print(open_chat('ollama:m').name)", tmp_path) == ["ollama:m"]
