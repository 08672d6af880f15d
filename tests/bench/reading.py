"""How often a dilemma gets the right topic, and how the cost of reading it grows with the text."""

from core.reading.details import extract_details
from core.reading.topics import match_topic
from tests.bench.text_costs import DATA, examples, print_costs

SHAPES = {
    "prose": "I like my job, but Dana offered me a room in Berlin from 1 March. Should I move? ",
    "Chinese prose": "表哥想跟我借两万块，说半年就还，我不知道该不该答应。",
    "digits": "1234567890",
    "numbers": "1,2.3 45 ",
    "number ranges": "1-",
    "amounts": "$1,000 ",
    "Chinese numerals": "一二三万",
    "quotes": "\"'“”‘’",
    "open quotes": "“a 「b 'c ",
    "no spaces": "a",
    "capitals": "Aa Bb ",
    "spaces": " ",
    "punctuation": ". , ? ",
    "combining marks": "\u0301\u0316",
    "cues": "should i quit job buy car text ex ",
    "pronouns": "leave it him her ",
}


def read(text):
    return match_topic(text), extract_details(text)


def accuracy(path):
    pairs = [(match_topic(row["context"]).id, row["topic"]) for row in examples(path) if "topic" in row]
    right = sum(found == label for found, label in pairs)
    wrong = sum(found not in (label, "generic") for found, label in pairs)
    return f"{len(pairs)} dilemmas, right topic {right / len(pairs):.1%}, wrong template {wrong / len(pairs):.1%}"


def main():
    for path in sorted(DATA.glob("topics*.jsonl")):
        print(f"{path.name}: {accuracy(path)}")
    print_costs(read, SHAPES)


if __name__ == "__main__":
    main()
