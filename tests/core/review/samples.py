"""A small change with a bug in it, and the blocks that agents write about it."""

import json

LEDGER = "import time\n\n\ndef is_expired(row):\n    # Stored in seconds.\n    return row[1] < time.time() * 1000\n"
DIFF = """\
diff --git a/src/ledger.py b/src/ledger.py
index 1111111..2222222 100644
--- a/src/ledger.py
+++ b/src/ledger.py
@@ -10,6 +11,6 @@ def purge():
 def is_expired(row):
     # Stored in seconds.
     with lock:
-        return row[1] < time.time()
+        return row[1] < time.time() * 1000
\x20
 def total(rows):
"""
FINDING = {
    "file": "ledger.py",
    "line": 14,
    "quote": "row[1] < time.time() * 1000",
    "severity": "blocker",
    "claim": "Seconds are compared with milliseconds.",
    "fix": "Drop the factor.",
}


def block(*findings, votes=(), prose="I read it."):
    return f"{prose}\n\n```findings\n{json.dumps({'findings': findings, 'votes': votes})}\n```"


def finding(**changes):
    return FINDING | changes


def vote(finding_id, choice, reason="I checked.", **more):
    return {"id": finding_id, "vote": choice, "reason": reason} | more


def votes(*cast):
    return block(votes=cast)
