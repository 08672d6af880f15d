"""A room's attached files. Their texts are stored end to end in pieces, with one index that says where each lies."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath

from core.arena import keys
from core.base_model import Model
from core.refusal import Refusal
from core.review import diffs
from core.store import Key
from core.unit_of_work import Stored, Work

MAX_BYTES = 1024 * 1024
MAX_FILES = 1_000
MAX_NAME = 300
PIECE_CHARACTERS = 32_000

BINARY = "binary"
LOCK_FILE = "lock file"

_LOCK_FILES = re.compile(
    r".*\.(lock|lockb|lockfile)|.*[-.]lock\.(json|ya?ml|hcl)|npm-shrinkwrap\.json|go\.(work\.)?sum|package\.resolved"
    r"|pylock\.(.*\.)?toml"
)
_BINARY_DIFF = re.compile(r"^(Binary files .* differ|GIT binary patch)$", re.MULTILINE)
_BYTE_ORDER_MARKS = {b"\xff\xfe": "utf-16", b"\xfe\xff": "utf-16"}


class File(Model):
    name: str
    text: str
    is_diff: bool = False

    def lines(self) -> list[diffs.Line]:
        return list(diffs.diff_lines(self.text)) if self.is_diff else diffs.plain_lines(self.text)


class LeftOut(Model):
    name: str
    reason: str


class Attachments(Model):
    """Files that are ready to be stored. `prepare` makes them."""

    files: tuple[File, ...] = ()
    left_out: tuple[LeftOut, ...] = ()

    @property
    def is_empty(self) -> bool:
        return not self.files and not self.left_out


class IndexedFile(Model):
    name: str
    start: int
    length: int
    is_diff: bool = False


class FileIndex(Stored):
    room_id: str
    files: tuple[IndexedFile, ...] = ()
    left_out: tuple[LeftOut, ...] = ()

    @property
    def key(self) -> Key:
        return keys.of(self.room_id, keys.FILES)


class Piece(Stored):
    room_id: str
    number: int
    text: str

    @property
    def key(self) -> Key:
        return _piece_key(self.room_id, self.number)


def prepare(given: Iterable[tuple[str, str | bytes]], left_out: Iterable[LeftOut] = ()) -> Attachments:
    """Named contents as attachments: a diff is split by file, and binary files and lock files are only listed."""
    return checked(sift(given, left_out))


def sift(given: Iterable[tuple[str, str | bytes]], left_out: Iterable[LeftOut] = ()) -> Attachments:
    """As `prepare`, whatever the size."""
    files: dict[File, None] = {}
    skipped = dict.fromkeys(left_out)
    for name, content in given:
        for file in _split(name, as_text(content)):
            if reason := _why_left_out(file):
                skipped[LeftOut(name=file.name, reason=reason)] = None
            else:
                files[file] = None
    return Attachments(files=tuple(files), left_out=tuple(skipped))


def checked(attachments: Attachments) -> Attachments:
    files = attachments.files
    names = [it.name for it in files] + [it.name for it in attachments.left_out]
    if len(names) > MAX_FILES:
        raise too_many(len(names))
    if not all(0 < len(name) <= MAX_NAME for name in names):
        raise Refusal("invalid_argument", f"Each file needs a name of 1 to {MAX_NAME} characters.")
    if sum(map(size_of, files)) > MAX_BYTES:
        sizes: Counter[str] = Counter()
        for file in files:
            sizes[file.name] += size_of(file)
        raise too_large(sizes)
    return attachments


def too_many(count: int) -> Refusal:
    return Refusal("too_large", f"That is {count:,} files and a room takes {MAX_FILES:,}. Narrow it to fewer.")


def too_large(sizes: Mapping[str, int]) -> Refusal:
    total = sum(sizes.values())
    listed = ", ".join(f"{name} ({-(-size // 1024):,} KB)" for name, size in Counter(sizes).most_common(3))
    return Refusal(
        "too_large",
        f"The files come to {-(-total // 1024):,} KB and a room takes 1 MB ({MAX_BYTES // 1024:,} KB). "
        f"The largest: {listed}. Narrow it to fewer files or a smaller change.",
    )


def size_of(file: File) -> int:
    return len(file.text.encode())


def is_lock_file(name: str) -> bool:
    return _LOCK_FILES.fullmatch(PurePosixPath(name).name.lower()) is not None


def as_text(content: str | bytes) -> str:
    if isinstance(content, str):
        content = content.encode(errors="replace")
    text = content.decode(_BYTE_ORDER_MARKS.get(content[:2], "utf-8-sig"), errors="replace")
    return text.replace("\r\n" if "\n" in text else "\r", "\n")


def is_binary(text: str) -> bool:
    start = text[:8_000]
    return "\0" in text or start.count("\ufffd") > max(len(start) * 0.3, 8)


def records(room_id: str, attachments: Attachments) -> Iterator[FileIndex | Piece]:
    """Few enough for one commit, so a room has all of its files or does not exist."""
    if attachments.is_empty:
        return
    indexed, start = [], 0
    for file in attachments.files:
        indexed.append(IndexedFile(name=file.name, start=start, length=len(file.text), is_diff=file.is_diff))
        start += len(file.text)
    yield FileIndex(room_id=room_id, files=tuple(indexed), left_out=attachments.left_out)
    whole = "".join(file.text for file in attachments.files)
    for number, at in enumerate(range(0, len(whole), PIECE_CHARACTERS)):
        yield Piece(room_id=room_id, number=number, text=whole[at : at + PIECE_CHARACTERS])


class RoomFiles:
    """Reads a room's files, fetching only the pieces that are needed, and each once."""

    def __init__(self, work: Work, room_id: str) -> None:
        self.index = work.get(FileIndex, keys.of(room_id, keys.FILES)) or FileIndex(room_id=room_id)
        self._work = work
        self._pieces: dict[int, str] = {}

    def all(self) -> Attachments:
        return Attachments(files=tuple(map(self.read, self.index.files)), left_out=self.index.left_out)

    def read(self, file: IndexedFile) -> File:
        first, offset = divmod(file.start, PIECE_CHARACTERS)
        end = -(-(file.start + file.length) // PIECE_CHARACTERS)
        text = "".join(map(self._piece, range(first, end)))[offset : offset + file.length]
        return File(name=file.name, text=text, is_diff=file.is_diff)

    def matching(self, name: str) -> list[IndexedFile]:
        """The files that a model may mean by a name, which it may have shortened, lengthened or decorated."""
        path = name.strip("`'\" ").replace("\\", "/").removeprefix("./")
        files = self.index.files
        ending = f"/{path}".lower()
        return (
            [it for it in files if it.name in (name, path)]
            or [it for it in files if f"/{it.name}".lower().endswith(ending)]
            or [it for it in files if ending.endswith(f"/{it.name}".lower())]
        )

    def _piece(self, number: int) -> str:
        if number not in self._pieces:
            piece = self._work.get(Piece, _piece_key(self.index.room_id, number))
            if piece is None:
                raise Refusal("session_not_found", "The room was deleted while its files were being read.")
            self._pieces[number] = piece.text
        return self._pieces[number]


def numbered(file: File) -> str:
    """The file as agents are shown it. A removed line has no number."""
    rows = [f"===== {file.name}{' (diff)' if file.is_diff else ''} ====="]
    for line in file.lines():
        number = "" if line.number is None or line.mark == "-" else line.number
        rows.append(f"{number:>4} |{line.mark}{line.text}")
    return "\n".join(rows) + "\n"


def _piece_key(room_id: str, number: int) -> Key:
    return keys.of(room_id, f"{keys.PIECE}{number:03d}")


def _split(name: str, text: str) -> list[File]:
    parts = diffs.split_diff(text) if diffs.is_diff(name, text) else []
    files = [File(name=printable_name(path), text=part, is_diff=True) for path, part in parts]
    return files or [File(name=printable_name(name), text=text)]


def printable_name(name: str) -> str:
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in name.strip())


def _why_left_out(file: File) -> str | None:
    if is_lock_file(file.name):
        return LOCK_FILE
    return BINARY if is_binary(file.text) or (file.is_diff and _BINARY_DIFF.search(file.text)) else None
