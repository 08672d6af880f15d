"""How long each part of OAuth lasts. docs/security.md gives the same figures."""

from core.clock import DAY, HOUR, MINUTE, SECOND

CODE = 5 * MINUTE
ACCESS_TOKEN = HOUR
REFRESH_TOKEN = 90 * DAY
GRACE = 30 * SECOND
UNAPPROVED_CLIENT = DAY
# Longer than its tokens: many clients keep their id for ever, and cannot recover when it is no longer known.
APPROVED_CLIENT = 365 * DAY
