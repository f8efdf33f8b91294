"""Lists the lines of training files that cannot be trained on: `python -m train.check FILE...`."""

import sys
from pathlib import Path

from train import corpus, rules
from train.renderer import PROGRAM, Renderer


def main() -> int:
    renderer = Renderer(PROGRAM)
    total = unusable = 0
    for path in sys.argv[1:]:
        for topic in corpus.read(Path(path)):
            for sentence, label in topic.labels.items():
                total += 1
                try:
                    example = corpus.Example(sentence, rules.parse(label))
                except (ValueError, IndexError):
                    fault = "the label is not a rule"
                else:
                    if renderer.render(topic.fields, topic.params, [example]).turns:
                        continue
                    fault = "a field, operator or operand is not in the schema or the sentence"
                unusable += 1
                print(f"{path}: {fault}: {sentence} => {label}")
    print(f"{total - unusable} of {total} sentences can be trained on")
    return 1 if unusable else 0


if __name__ == "__main__":
    sys.exit(main())
