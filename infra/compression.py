"""Makes a record's body smaller for DynamoDB, which bills each write by the kilobyte."""

import zlib

# What most records have in common, which is too little for one short record to learn from itself.
# Part of the stored format: a body can be read only with the very bytes that it was written with.
_DICTIONARY = (
    b" about after again already and another are because been before but can could don't for from going have how"
    b" into it's just like money month more much never not now one only or other out people really should still than"
    b" that the their them then there they think this time to want week what when which will with work would year you"
    b' your Should I my {"partition":"session#","number":,"entries":[["generic",],false,false],["'
    b'"outcome":{"at":,"choice":"","sentiment":"good","regret","note":"","next_step":"","revisit_on":"20'
    b'{"session_id":"default","domain":"general","scores":{"total":,"verdicts":["devil","angel","draw"],'
    b'"milestones":[["conflicts_10",],["high_cooperation",],["angel_streak_5",],["devil_streak_5",]],"memory":['
    b'{"id":"","context":"Should I ","topic":"","winner":"angel","settled_at":,"recent_at":}],'
    b'"history":{"count":50,"newest":[]}}'
    b'","session_id":"default","domain":"general","fingerprint":"","started_at":,"touched_at":,"context":"'
    b'","language":"zh","intensity":"medium","brief":{"source":"constraint_seed"{"source":"template","tension":"'
    b'.","angel_must":".","devil_must":".","details":[""],"topic":"generic","lean":"angel"},"stakes":"real",'
    b'"options":[""],"moody":["angel","devil"],"likely_winner":"devil","callback":"'
    b'","turns":[{"speaker":"angel","is_double_tap":true,"interjections":["},{"speaker":"devil","utterance":"'
    b'"}],"settlement":{"at":,"number":,"winner":"devil","source":"judged","turns_performed":4,"before":{'
    b'"angel_respect":0.5,"devil_respect":0.5,"angel_annoyance":0.2,"devil_annoyance":0.2,"cooperation":0.3},'
    b'"after":{"angel_respect":1.0,"devil_respect":1.0,"angel_annoyance":1.0,"devil_annoyance":1.0}},"gist":"'
)


def compress(body: bytes) -> bytes:
    compressor = zlib.compressobj(zdict=_DICTIONARY)
    return compressor.compress(body) + compressor.flush()


def expand(compressed: bytes) -> str:
    """What cannot be expanded comes back empty, and is then reported like any other damaged record."""
    decompressor = zlib.decompressobj(zdict=_DICTIONARY)
    try:
        body = decompressor.decompress(compressed)
    except zlib.error:
        return ""
    return body.decode() if decompressor.eof else ""
