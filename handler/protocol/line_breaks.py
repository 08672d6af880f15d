"""Some clients split a stream wherever Unicode allows a line to end, and then wait for the rest of the message."""

_ESCAPES = {character.encode(): rb"\u%04x" % ord(character) for character in "\x85\u2028\u2029"}


def escape_line_breaks(json: bytes) -> bytes:
    """The same JSON, without the three line breaks that it may hold raw."""
    for raw, escape in _ESCAPES.items():
        json = json.replace(raw, escape)
    return json
