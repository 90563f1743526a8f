"""What this release reads from a set of stored files, as plain JSON values."""

import hashlib
import json
from pathlib import Path

import msgspec

from airglyph.classroom.board_figure import figure_of
from airglyph.classroom.learner import Learner
from airglyph.classroom.study_edition import load_edition
from airglyph.cli.study_summary import trial_list
from airglyph.evaluation.replay_file import replay_file
from airglyph.recognizers.model_file import load_model
from airglyph_capture.boards import open_boards
from airglyph_capture.datasets import open_dataset
from airglyph_capture.drawings import read_drawings
from airglyph_capture.recording import read_header
from airglyph_capture.study_progress import stored_study, study_progress
from airglyph_capture.study_store import StudyStore

MODELS = ("kernel-elm", "early-stopping", "early-segments", "deep-elm", "legendre-sobolev", "signature")
SERVED = "kernel-elm.model"
PARTS = (*MODELS, "boards", "dataset", "recording", "study")


def answers(folder, part):
    """Opening a store may change it, so `folder` should be a copy."""
    readers = {"boards": _boards, "dataset": _dataset, "recording": _recording, "study": _study}
    found = _model(folder, part) if part in MODELS else readers[part](folder)
    return json.loads(msgspec.json.encode(found, enc_hook=lambda array: array.tolist()))


def _queries(folder):
    return list(read_drawings(folder / "queries.jsonl"))


def _digest(data):
    return hashlib.sha256(data).hexdigest()


def _drawing(drawing):
    ink = _digest(b"|".join(stroke.astype("<f8").tobytes() for stroke in drawing.strokes))
    return {
        "label": drawing.label,
        "writer": drawing.writer,
        "ink": ink,
        "image": _digest(drawing.image or b""),
    }


def _model(folder, name):
    model, queries = load_model(folder / f"{name}.model"), _queries(folder)
    found = {"labels": model.classes_, "scores": model.predict_proba(queries)}
    found["best"] = [model.recognize(query).candidates[0] for query in queries]
    found["unknown"] = [model.recognize(query).unknown for query in queries]
    if model.early_:
        found["decisions"] = [model.early_.decide(query) for query in queries]
        found["guesses"] = [[g.candidates[0].score for _, g in model.early_.guesses(q)][::4] for q in queries]
    return found


def _boards(folder):
    with open_boards(folder) as store:
        learner = Learner(store, load_model(folder / SERVED))
        lessons = learner.stored
        listed = lessons.listed()
        return {
            "boards": store.summaries(),
            "items": store.board("main").items(),
            "figure": json.loads(figure_of(store.board("main")).export("json")),
            "lessons": listed,
            "examples": [
                _drawing(example.drawing())
                for example in lessons.examples(lesson.lesson for lesson in listed)
            ],
            "taught": learner.recognizer.predict(_queries(folder)),
        }


def _dataset(folder):
    with open_dataset("pilot", folder) as dataset:
        return {
            "details": dataset.details,
            "entries": [
                [
                    entry.number,
                    entry.label,
                    entry.excluded,
                    entry.role,
                    _drawing(entry.drawing),
                    entry.drawing.extra,
                ]
                for entry in dataset.entries()
            ],
            "study": stored_study(dataset),
            "progress": study_progress(dataset),
            "participant": StudyStore(dataset).participant("P01"),
        }


def _recording(folder):
    replay = replay_file(folder / "lesson.rec")
    return {
        "model": Path(read_header(folder / "lesson.rec").served_by.model).name,
        "regressed": replay.regressed,
        "best": [outcome.reply.candidates[0].label for outcome in replay.outcomes],
    }


def _study(folder):
    study = load_edition(folder / "pilot.toml").study
    return {"settings": study, "orders": [list(trial_list(study, place)) for place in range(2)]}
