"""Annotating, merging options and reviewing."""

import collections
import pathlib
import re
import sqlite3

import pytest
from support.curating import ROWS, Project, right_option, texts
from support.loopback import ScriptedModel, fair_reply

ANA = {"name": "Ana", "is_model": False}
MODEL = {"name": "openai:scripted", "is_model": True}


@pytest.fixture
def project(tmp_path, scenes):
    return Project(tmp_path / "project", scenes)


def test_a_spreadsheet_is_imported_once_and_its_bad_rows_are_named(project, tmp_path):
    file = tmp_path / "sheet.csv"
    file.write_text(
        "\ufeffOur questions\n\nVideo;Question;Right answer;Confusing;Type;Start;End;Steps;Annotator\n"
        "Scenes;What is first?;A circle;A square;Visual Finding;0,5;0:02;What is red? When?;Bo\n"
        "scenes.mp4;No answer?;;x;finding;;;;\nabsent.mp4;Where?;Here;There;summary;;;;\n1;Why?;So;So.;reasoning;;;;\n"
    )
    result = project("import", file, status=3)
    assert sorted(problem["subject"][-1] for problem in result["problems"]) == ["5", "6", "7"]
    [item] = project.items()
    assert (item["question"]["by"]["name"], item["type"], item["span"]) == ("Bo", "finding", {"start": 0.5, "end": 2})
    assert texts(item["steps"]) == ["What is red?", "When?"]
    project("edit", 1, "--question", "What comes first?")
    assert project("import", file, status=3)["unchanged"] == 1
    assert len(project.items()) == 1


def test_an_edit_outdates_options_and_flags_and_a_stale_one_is_kept_but_refused(project):
    project.add([ROWS[0] | {"options": ["Red", "Blue", "Green", "Grey"]}])
    project("accept", 1)
    item = project("edit", 1, "--question", "What colour is the box?", "--by", "Bo")
    assert (item["state"], item["options_are_stale"], item["is_checked"]) == ("needs_options", True, False)
    assert (item["question"]["by"]["name"], item["answer"]["by"]) == ("Bo", ANA)
    assert "changed since" in project("accept", 1, status=2)["error"]["message"]

    refused = project("edit", 1, "--revision", 2, "--answer", "Navy", "--by", "Cy", status=2)
    assert "Bo changed" in refused["error"]["message"] and "the box" in refused["error"]["message"]
    history = project("show", 1, "--history")["history"]
    assert [change["action"] for change in history] == ["written", "accepted", "edited", "conflict"]
    assert history[-1]["annotation"]["answer"] == "Navy"
    item = project("edit", 1, "--right", "d")
    assert (item["state"], item["answer"]["text"]) == ("needs_review", "Grey")


def test_the_default_model_drafts_and_gives_four_distinct_options(project):
    order = {"question": "In what order do they come?", "answer": "Circle, square, triangle", "type": "summary"}
    project.add([ROWS[0], order])
    assert project("options", "--frames", 3)["done"] == 2
    colour, ordered = project.items()
    assert right_option(colour) == {"text": "Blue", "by": ANA, "reworded_by": None}
    assert len(set(texts(colour["options"]))) == 4 and "Green" in texts(colour["options"])
    assert {tuple(sorted(text.lower().split(", "))) for text in texts(ordered["options"])} == {
        ("circle", "square", "triangle")
    }
    assert project("review")["done"] == 2
    assert project("draft", "--frames", 3, "--per-video", 1)["done"] == 1
    assert project.items()[-1]["question"]["by"] == {"name": "smolvlm2-500m", "is_model": True}


def test_places_are_balanced_seeded_and_stay_as_questions_are_added(tmp_path, scenes):
    rows = [ROWS[i % 2] | {"question": f"Question number {i}?"} for i in range(16)]

    def places(name, seed, *batches):
        project = Project(tmp_path / name, scenes)
        for batch in batches:
            project.add(batch)
            assert project("options", *model.options(), "--frames", 1, "--seed", seed)["done"] == len(batch)
        return [(item["type"], item["right_option"]) for item in project.items()]

    with ScriptedModel() as model:
        at_once = places("a", 1, rows)
        assert set(collections.Counter(at_once).values()) == {2}
        assert places("b", 1, rows[:5], rows[5:]) == at_once
        assert places("c", 2, rows) != at_once


def test_rewording_is_taken_only_if_it_is_true_to_the_original(project):
    cases = {
        "Two red cars": "Two red cars in all",
        "Two blue vans": "Three blue vans",
        "A man who smiles": "A man who never smiles",
        "A yellow taxi": "The price of bread",
        "A small boat": "A small sailing boat",
    }

    def reply(prompt):
        if "Make four options" not in prompt:
            return None
        lines = re.findall(r"^\[[0-3]\] .*", prompt, re.MULTILINE)
        return "\n".join([f"[0] {cases[lines[0][4:]]}", *lines[1:]])

    project.add([ROWS[0] | {"question": f"What is in scene {i}?", "answer": text} for i, text in enumerate(cases)])
    with ScriptedModel(reply) as model:
        project("options", *model.options(), "--frames", 1)
    first, *others = items = project.items()
    assert right_option(first) == {"text": "Two red cars in all", "by": ANA, "reworded_by": MODEL}
    assert [right_option(item)["text"] for item in others] == list(cases)[1:]
    for item in items:
        assert (
            {"Green"}
            < set(texts(item["options"])) - {right_option(item)["text"]}
            < {"Green", "A ladder", "Orange", "Some hats", "A window", "A cart"}
        )


def test_a_wrong_answer_that_the_check_finds_right_is_replaced(project):
    def reply(prompt):
        if "say the same as their" in prompt:
            return " and ".join(re.findall(r"^(.)\. (?:Blue|Orange)", prompt, re.MULTILINE))

    project.add(ROWS[:1])
    with ScriptedModel(reply) as model:
        project("options", *model.options(), "--frames", 1)
    assert any("say the same" in prompt and "Orange" in prompt for prompt in model.prompts)
    assert "Orange" not in texts(project.items()[0]["options"])


def test_a_model_that_only_repeats_the_right_answer_gives_no_options(project):
    project.add(ROWS[:1])
    with ScriptedModel(lambda _: "blue.\nIt is blue\nDark blue\nGreen\nI cannot tell") as model:
        [problem] = project("options", *model.options(), "--frames", 1, status=1)["problems"]
    assert "too few" in problem["cause"]
    assert project.items()[0]["options"] == []


def test_a_step_redoes_nothing_and_keeps_what_people_do_meanwhile(project):
    def reply(prompt):
        if "Make four options" in prompt and "Which shape comes last?" in prompt:
            project("edit", 2, "--question", "Which shape ends it?", "--by", "Bo")

    project.add(ROWS)
    with ScriptedModel(reply) as model:
        step = ["options", *model.options(), "--frames", 1, "--no-reply-cache"]
        assert project(*step)["done"] == 1
        assert (project.items()[1]["question"]["text"], project.items()[1]["options"]) == ("Which shape ends it?", [])
        first = project.items()[0]
        own = [text if text in ("Blue", "Green") else f"Own {i}" for i, text in enumerate(texts(first["options"]))]
        project("edit", 1, *(f"--option={text}" for text in own), "--right", "ABCD"[first["right_option"]])
        project("edit", 1, "--answer", "Navy")
        assert project(*step)["done"] == 2
        assert sorted(texts(project.items()[0]["options"])) == sorted(text.replace("Blue", "Navy") for text in own)
        model.prompts.clear()
        assert project(*step)["unchanged"] == 2
        project("accept", "--all")
        assert project(*step, "--again")["unchanged"] == 2
        assert model.prompts == []


def test_an_edited_text_keeps_its_model_and_a_new_one_is_the_persons(project):
    def credits(written):
        return {each["text"]: (each["by"]["name"], (each["reworded_by"] or {}).get("name")) for each in written}

    def edit(*options):
        return project("edit", 1, *(f"--option={text}" for text in options), "--right", "a", "--by", "Bo")

    row = {"options": ["A red car", "A laddr", "A green bus", "A cart"], "answer": "A", "steps": ["What drives by?"]}
    project.add([ROWS[0] | row | {"confusing": "", "model": "tiny"}])
    item = edit("Crimson", "Some hats", "A ladder", "One green van")
    expected = {
        "Crimson": ("tiny", "Bo"),
        "Some hats": ("Bo", None),
        "A ladder": ("tiny", "Bo"),
        "One green van": ("tiny", "Bo"),
    }
    assert credits(item["options"]) == expected
    assert credits([item["answer"]]) == {"Crimson": ("tiny", "Bo")}
    item = project(
        "edit", 1, "--question", "Which?", "--step", "Is it day?", "--step", "What drives off?", "--by", "Cy"
    )
    assert credits(item["steps"]) == {"Is it day?": ("Cy", None), "What drives off?": ("tiny", "Cy")}
    with ScriptedModel() as model:
        assert project("options", *model.options())["done"] == 1
        assert project("options", *model.options(), "--again")["done"] == 0
    assert credits(project.items()[0]["options"]) == expected


def test_a_persons_option_that_a_model_reworded_names_both_after_an_edit(project):
    def reply(prompt):
        if "Make four options" in prompt:
            return fair_reply(prompt).replace("Two red cars", "Two red cars in all")

    project.add([ROWS[0] | {"answer": "Two red cars"}])
    with ScriptedModel(reply) as model:
        project("options", *model.options(), "--frames", 1)
    [item] = project.items()
    options = [f"--option={text.replace('red', 'pink')}" for text in texts(item["options"])]
    item = project("edit", 1, *options, "--right", "ABCD"[item["right_option"]], "--by", "Ana")
    assert right_option(item) == {"text": "Two pink cars in all", "by": ANA, "reworded_by": MODEL}


def test_the_review_flags_each_fault_and_no_sound_question(project):
    colours = ["Red", "Blue", "Green", "Grey"]
    rows = {
        "What colour is the square?": (colours, []),
        "Which colour is the square?": (colours, ["duplicate"]),
        "What colour is the sky, as all know?": (colours, ["blind"]),
        "What flies past?": (["A butterfly", "A pink butterfly", "A bird", "A kite"], ["several_correct"]),
        "Who is at the door?": (["A doctor", "A physician", "A cook", "A child"], ["several_correct"]),
        "Why does she go?": (["Anger", "Because her train is about to leave", "Fear", "Hunger"], ["length_cue"]),
        "When is the bell rung?": (["Before lunch", "After lunch", "Not after lunch", "At dawn"], []),
    }

    def reply(prompt):
        if "Its key says" in prompt:
            return "A" if "at the door" in prompt else "None."
        return re.search(r"(.)\. Blue", prompt)[1] if "as all know" in prompt else "B"

    project.add(
        [
            {"question": text, "options": options, "answer": "B", "type": "finding"}
            for text, (options, _) in rows.items()
        ]
    )
    with ScriptedModel(reply) as model:
        assert project("review", *model.options(), "--llm", model.options()[1], "--frames", 1)["flagged"] == 5
        assert [[flag["kind"] for flag in item["flags"]] for item in project.items()] == [
            kinds for _, kinds in rows.values()
        ]
        project("reject", 1)
        assert project("review", *model.options())["usage"]["requests"] == 0
    assert [item["id"] for item in project("accept", "--all")["items"]] == [2, 7]


def test_a_models_options_to_what_is_never_shown_are_flagged(project):
    project.add([ROWS[1] | {"question": "Which of these is never shown?"}, ROWS[0]])
    with ScriptedModel() as model:
        for step in ("options", "review"):
            project(step, *model.options(), "--frames", 1)
    assert [[flag["kind"] for flag in item["flags"]] for item in project.items()] == [["several_correct"], []]


def test_drafts_are_checked_marked_and_not_written_again(project):
    reply = (
        "Type: finding\nQuestion: What colour is the square?\nAnswer: Blue\nWrong: Green\nFrames: 2\n\n"
        "Type: opinion\nQuestion: Is it a nice video?\nAnswer: Yes\nWrong: No\nFrames: 1\n\n"
        "Type: summary\nQuestion: What has no real choice?\nAnswer: A circle\nWrong: a circle.\nFrames: 1-3\n\n"
        "**Type:** Reasoning\n**Question:** Why does it go dark?\nAnswer: Night falls\nWrong: A lamp breaks\nFrames: 3-9"
    )
    with ScriptedModel(lambda _: reply) as model:
        step = ["draft", *model.options(), "--frames", 3, "--per-video", 2]
        assert project(*step)["done"] == 2
        square, dark = project.items()
        assert (square["span"], square["question"]["by"]) == ({"start": 2, "end": 4}, MODEL)
        assert (dark["type"], dark["span"]) == ("reasoning", None)
        project("reject", 1)
        assert project(*step)["done"] == 0
    assert project("status")["model_labelled_items"] == 1
    assert project.videos()["scenes.mp4"]["state"] == "undecided"
    project("edit", 2, "--type", "summary")
    assert project.videos()["scenes.mp4"]["state"] == "kept"


def test_a_project_of_the_first_format_opens_whole(tmp_path):
    project = Project(tmp_path / "project")
    project.folder.mkdir()
    database = sqlite3.connect(project.folder / "project.db")
    database.executescript(pathlib.Path(__file__).with_name("project_format_1.sql").read_text())
    database.close()
    assert project.videos()["spot.mp4"]["verdict"]["by"] == "Ana"
    [item] = project.items()
    assert (item["state"], right_option(item)["text"], texts(item["steps"])) == (
        "accepted",
        "Blue",
        ["Which is second?"],
    )
    assert [change["action"] for change in project("show", 1, "--history")["history"]] == ["written", "accepted"]
