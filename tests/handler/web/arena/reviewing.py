"""A small change, and what two agents say about it."""

import json

DIFF = """\
diff --git a/ledger.py b/ledger.py
--- a/ledger.py
+++ b/ledger.py
@@ -11,5 +11,6 @@ class Ledger:
     def expire(self):
+        \"\"\"Drop the holds whose time has passed.\"\"\"
         for row in self.holds:
-            if row[1] < time.time():
+            if row[1] < time.time() * 1000:
                 self.release(row)
         self.save()
"""
UNITS = {
    "file": "ledger.py",
    "line": 3,
    "quote": "row[1] < time.time() * 1000",
    "severity": "blocker",
    "claim": "Seconds are compared with milliseconds.",
    "fix": "Drop the factor.",
}
INVENTED = {"file": "ledger.py", "line": 40, "quote": "self.lock = None", "severity": "minor", "claim": "No lock."}


def block(findings=(), votes=()):
    return f"\n\n```findings\n{json.dumps({'findings': list(findings), 'votes': list(votes)})}\n```"


async def open_review(assistant, text=DIFF, name="change.diff"):
    return await assistant.open_room(topic="Expire old holds", review=True, files=[{"name": name, "content": text}])


async def raise_two(assistant, room):
    await assistant.say(room, "Claude", "Two things." + block([UNITS, INVENTED]))


async def vote(assistant, room):
    votes = [{"id": "F1", "vote": "agree"}, {"id": "F2", "vote": "dispute", "reason": "The caller holds it."}]
    await assistant.say(room, "Codex", "One of them." + block(votes=votes))
