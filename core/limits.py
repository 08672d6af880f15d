"""How much text is accepted, in characters. Together these keep every record within DynamoDB's item size."""

CONTEXT = 20_000
UTTERANCE = 4_000
LINE = 1_000
LIST_ITEMS = 20
LIST_ITEM = 300
OPTIONS = 6
NAME = 200
MESSAGE = 24_000
INTERJECTIONS_IN_ALL = 24_000
NOTES_IN_ALL = 8_000

REQUEST_BYTES = 1024 * 1024
