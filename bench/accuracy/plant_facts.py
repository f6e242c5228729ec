#!/usr/bin/env python3
"""Writes three 10-hour caption files to a folder, with facts planted at 10%, 50% and 90%, and questions about them."""

import json
import random
import sys
from pathlib import Path
from typing import NamedTuple

STEP = 5
LINES = 10 * 3600 // STEP
TIMES_EACH_NEAR_MISS = 10


class Fact(NamedTuple):
    line: str
    question: str
    options: list[str]  # The right one first.
    near_misses: list[str]  # One for each wrong option.


FACTS = [
    Fact(
        "The caretaker slips the spare key beneath a blue flower pot.",
        "Where does the janitor conceal the backup key?",
        ["Under a plant pot", "In a drawer", "Under the doormat", "On a hook"],
        [
            "The caretaker hides a biscuit in a drawer.",
            "A girl looks under the doormat.",
            "A man hangs keys on a hook.",
        ],
    ),
    Fact(
        "A child feeds a slice of melon to a tortoise.",
        "What does the kid give the turtle to eat?",
        ["Melon", "Bread", "Lettuce", "A carrot"],
        ["A child feeds bread to a duck.", "A woman washes a lettuce.", "A child gives a carrot to a pony."],
    ),
    Fact(
        "A courier arrives on a yellow scooter with a parcel.",
        "Which vehicle does the delivery driver ride?",
        ["A scooter", "A bicycle", "A van", "A tractor"],
        ["A student arrives on a bicycle.", "A plumber parks a van.", "A farmer drives past on a tractor."],
    ),
    Fact(
        "A physician bandages the left ankle of a runner.",
        "Which part of the athlete's body does the doctor treat?",
        ["The ankle", "The wrist", "The knee", "The shoulder"],
        [
            "A nurse looks at the watch on her wrist.",
            "A runner rubs his knee.",
            "A physician carries a bag on her shoulder.",
        ],
    ),
    Fact(
        "A cook accidentally drops a jar of honey on the tiles.",
        "What does the chef spill?",
        ["Honey", "Milk", "Flour", "Soup"],
        ["A cook pours milk into a jug.", "A baker weighs some flour.", "A waiter carries a bowl of soup."],
    ),
    Fact(
        "A teenager paints a large whale on the brick wall.",
        "Which animal is in the youth's mural?",
        ["A whale", "A tiger", "An eagle", "A horse"],
        ["A teenager wears a shirt with a tiger.", "An eagle lands on the brick wall.", "A painter feeds a horse."],
    ),
    Fact(
        "A police officer hands a lost wallet back to a pensioner.",
        "What does the cop return to the elderly person?",
        ["A wallet", "An umbrella", "A phone", "A hat"],
        ["A pensioner opens an umbrella.", "A police officer talks on a phone.", "A boy hands a hat to his sister."],
    ),
    Fact(
        "A musician plays a violin beside the fountain.",
        "Which instrument is performed next to the water feature?",
        ["A violin", "A drum", "A piano", "A trumpet"],
        ["A musician loads a drum into a car.", "Two men push a piano up a ramp.", "A trumpet hangs in a shop window."],
    ),
]
PEOPLE = ["A woman", "A man", "The caretaker", "A girl", "An old man", "A child"]
DOINGS = ["sweeps the floor", "opens a window", "reads a letter", "carries a box", "pours some tea", "sands a plank"]
DOINGS += ["waters the flowers", "unlocks the door", "eats a sandwich", "crosses the yard", "makes a phone call"]
MANNERS = ["", " again", " in a hurry", " slowly", " near the gate"]


def clock(seconds: int) -> str:
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},000"


def main(folder: Path) -> None:
    (folder / "captions").mkdir(parents=True, exist_ok=True)
    questions = []
    for percent in (10, 50, 90):
        rng = random.Random(percent)
        lines = [f"{rng.choice(PEOPLE)} {rng.choice(DOINGS)}{rng.choice(MANNERS)}." for _ in range(LINES)]
        for miss in [miss for fact in FACTS for miss in fact.near_misses] * TIMES_EACH_NEAR_MISS:
            lines[rng.randrange(LINES)] = miss
        for number, fact in enumerate(FACTS):
            place = LINES * percent // 100 + 10 * number
            lines[place] = fact.line
            options = rng.sample(fact.options, len(fact.options))
            questions.append(
                {
                    "id": f"{percent}-{number}",
                    "video": f"at{percent}",
                    "type": f"at {percent}%",
                    "question": fact.question,
                    "options": options,
                    "answer": options.index(fact.options[0]),
                    "spans": [[place * STEP, (place + 1) * STEP]],
                }
            )
        cues = (f"{i + 1}\n{clock(i * STEP)} --> {clock((i + 1) * STEP)}\n{line}\n" for i, line in enumerate(lines))
        (folder / "captions" / f"at{percent}.srt").write_text("\n".join(cues))
    (folder / "questions.jsonl").write_text("".join(json.dumps(question) + "\n" for question in questions))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
