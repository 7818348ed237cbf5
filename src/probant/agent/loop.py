"""The loop: ask the model, dispatch its calls, append the results."""

from probant.agent.worker import Worker
from probant.transcripts.events import Ending


def work(worker: Worker) -> Ending:
    """Go on until the model makes no more calls or a limit is reached, and say which."""
    while not (limit := worker.limit_reached()):
        reply = worker.ask()
        if reply.stop != "finished":
            # The arguments of its last call may be cut too, so none is run.
            return reply.stop
        if not reply.calls:
            return "finished"
        for step in worker.toolbox.dispatch(reply.calls):
            worker.note(step)
            if worker.budget.halted:
                break
    return limit
