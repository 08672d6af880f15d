"""A receipt for each form that was sent, so that a repeat gets the first answer and does nothing.

An answer can hold a cookie, a code or someone's text. It is encrypted under the submission itself, which is not stored.
"""

import base64
import hashlib
import secrets

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from core.clock import HOUR, SECOND
from core.refusal import Refusal
from core.store import Due, Key, Queue, digest
from core.unit_of_work import Stored, Work

LIFETIME = HOUR
TIME_TO_ANSWER = 20 * SECOND
MAX_ANSWER_BYTES = 250_000

_IV_BYTES = 12


class FormReceipt(Stored):
    id: str
    sent_at: int
    answer: str | None = None

    @property
    def key(self) -> Key:
        return _key(self.id)

    @property
    def due(self) -> Due:
        return Due(Queue.FIXED, self.sent_at + LIFETIME)


def claim(work: Work, submission: str) -> FormReceipt | None:
    """None for the first to send this, who must then `keep_answer` or `release`. Anyone later gets the receipt."""
    receipt = work.get(FormReceipt, _key(digest(submission)))
    if receipt is None or receipt.due.at <= work.now:
        work.put(FormReceipt(id=digest(submission), sent_at=work.now))
        return None
    if receipt.answer is None and work.now >= receipt.sent_at + TIME_TO_ANSWER:
        # Its server died, before or after acting. Only the person can tell which.
        raise Refusal("form_unanswered", "This was already sent, but got no answer. Check whether it took effect.")
    return receipt


def keep_answer(work: Work, submission: str, answer: bytes) -> None:
    """An answer too large for a record is left out, and a repeat is then told that it was already sent."""
    receipt = work.get(FormReceipt, _key(digest(submission)))
    if receipt and len(answer) <= MAX_ANSWER_BYTES:
        iv = secrets.token_bytes(_IV_BYTES)
        work.put(receipt.but(answer=base64.b64encode(iv + _cipher(submission).encrypt(iv, answer, None)).decode()))


def release(work: Work, submission: str) -> None:
    """For a form that did nothing, and so may be sent again."""
    work.delete(_key(digest(submission)))


def decrypt(submission: str, answer: str) -> bytes:
    sealed = base64.b64decode(answer)
    return _cipher(submission).decrypt(sealed[:_IV_BYTES], sealed[_IV_BYTES:], None)


def _cipher(submission: str) -> AESGCM:
    return AESGCM(hashlib.sha256(f"answer:{submission}".encode()).digest())


def _key(receipt_id: str) -> Key:
    return Key(f"form#{receipt_id}", "form")
