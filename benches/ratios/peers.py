"""Times a peer. Reads its inputs as one line of JSON, then answers each count of passes with their nanoseconds."""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sql_data_guard import verify_sql

# The usual home-made sanitizer: a trace, an error line, a tool label and a tool call.
LEAKS = [
    re.compile(r"Traceback \(most recent call last\):.*?(?=\n\S|\Z)", re.DOTALL),
    re.compile(r"\b\w*(?:Error|Exception): [^\n]*"),
    re.compile(r"\[tool[ _](?:call|result)[^\]]*\]", re.IGNORECASE),
    re.compile(r"\b(?:get|search|create|update)_\w+\([^)]*\)"),
]

OWN_ROWS = [{"column": "user_id", "value": 7}]
EXPENSES = ["id", "user_id", "account_id", "category_id", "amount", "currency", "spent_on", "merchant", "note"]
LEDGER = {
    "tables": [
        {"table_name": "categories", "columns": ["id", "name", "parent_id"]},
        {"table_name": "accounts", "columns": ["id", "user_id", "name", "currency"], "restrictions": OWN_ROWS},
        {"table_name": "expenses", "columns": EXPENSES, "restrictions": OWN_ROWS},
    ]
}


def reply_passes(text: str) -> bool:
    cleaned = text
    for leak in LEAKS:
        cleaned = leak.sub("", cleaned)
    return cleaned == text


def query_passes(query: str) -> bool:
    return bool(verify_sql(query, LEDGER, "postgres")["allowed"])


@contextmanager
def on_the_callers_core() -> Iterator[None]:
    """Keeps both sides on one core. On a shared host, one core can run at half the speed of the next for seconds."""
    caller = os.getppid()
    cores = os.sched_getaffinity(caller)
    for process in (os.getpid(), caller):
        os.sched_setaffinity(process, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(caller, cores)


def serve(passes: Callable[[str], bool]) -> None:
    inputs = json.loads(sys.stdin.buffer.readline())
    # A refusal takes another path, so it would not be the same work.
    if refused := [text for text in inputs if not passes(text)]:
        sys.exit(f"the peer does not pass: {refused[0]}")
    print("ready", flush=True)
    for line in sys.stdin.buffer:
        started = time.perf_counter_ns()
        for _ in range(int(line)):
            for text in inputs:
                passes(text)
        print(time.perf_counter_ns() - started, flush=True)


if __name__ == "__main__":
    with on_the_callers_core():
        serve({"reply": reply_passes, "sql": query_passes}[sys.argv[1]])
