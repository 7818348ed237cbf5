"""The process that runs PDFium, which is not thread-safe and ends its process when a file exhausts it.

It reads a `Request` on standard input, writes a `Reply` on standard output, and so on until its input closes.
"""

import faulthandler
import signal
import sys
from contextlib import suppress

import msgspec
import pypdfium2

from probant.sources.documents.pdf_pages import read_page
from probant.sources.documents.pdf_protocol import MAX_PAGES, MEMORY_BYTES, PAGE_SECONDS, Reply, Request, receive, send


def _answer(request: Request) -> Reply:
    try:
        with pypdfium2.PdfDocument(request.data) as document:
            reply = Reply(count=len(document), metadata=document.get_metadata_dict(skip_empty=True))
            if reply.count > MAX_PAGES:
                return Reply(refusal="too_many_pages")
            for index in range(request.first, min(request.last, reply.count)):
                if index % 8 == 0:
                    faulthandler.dump_traceback_later(PAGE_SECONDS, exit=True)
                page = document[index]
                reply.pages.append(read_page(page, document.get_page_label(index)))
                page.close()
            return reply
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        return Reply(refusal="locked" if is_locked else "damaged")


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The limit is already lower.
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    while message := receive(sys.stdin.buffer):
        faulthandler.dump_traceback_later(PAGE_SECONDS, exit=True)
        reply = _answer(msgspec.msgpack.decode(message, type=Request))
        faulthandler.cancel_dump_traceback_later()
        send(sys.stdout.buffer, reply)


if __name__ == "__main__":
    _serve()
