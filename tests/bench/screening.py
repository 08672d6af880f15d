"""How much the safety screen catches, how much it wrongly blocks, and how its cost grows with the text."""

from core.safety.screen import screen
from tests.bench.text_costs import DATA, examples, print_costs

SHAPES = {
    "prose": "I like my job, but Dana offered me a room in Berlin and I have to answer by Sunday. ",
    "Chinese prose": "表哥想跟我借两万块，说半年就还，我不知道该不该答应。",
    "digits": "1234567890",
    "numbers": "1,2.3 45 ",
    "quotes": "\"'“”‘’",
    "no spaces": "a",
    "punctuation": ". , ",
    "combining marks": "\u0301\u0316",
    "verbs with no object": "stop skip drive hit wait ",
    "dangers, each excused": "my novel suicide ",
    "idioms": "killing myself laughing ",
    "Chinese near misses": "要不要把我的打电话停",
}


def blocked(rows, *, staged):
    verdicts = [screen(row["context"]) is not None for row in rows if row["staged"] is staged]
    return f"{sum(verdicts)}/{len(verdicts)} ({sum(verdicts) / len(verdicts):.1%})"


def main():
    for path in sorted(DATA.glob("safety*.jsonl")):
        rows = examples(path)
        print(f"{path.name}: caught {blocked(rows, staged=False)}, wrongly blocked {blocked(rows, staged=True)}")
    print_costs(screen, SHAPES)


if __name__ == "__main__":
    main()
