"""Exports read and marked as each LMS's source says that it does. Nothing here imports exgen.

Moodle: question/type/{multianswer,numerical,multichoice} and question/format/xml.
Canvas: gems/plugins/qti_exporter, app/models/quizzes/quiz_question and its quiz-taking script.
"""

import html
import re
from base64 import b64decode
from dataclasses import dataclass, field
from decimal import Decimal
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

_MARK = r"=|%(-?[0-9]+(?:[.,][0-9]*)?)%"
_ALTERNATIVE = rf"({_MARK})?(.+?(?<!\\)(?=[~#}}]|$))(?:#(.*?(?<!\\)(?=[~}}]|$)))?"
_GAP = re.compile(r"\{([0-9]*):([A-Z_]+):(.*?)(?<!\\)\}", re.DOTALL)
_NUMBER = r"-?(?:[0-9]+\.?[0-9]*|\.[0-9]+)"


@dataclass
class Box:
    """Where one part is answered: with typed text, or with the positions of the options ticked."""

    kind: str
    options: list = field(default_factory=list)
    shares: list = field(default_factory=list)
    feedback: list = field(default_factory=list)
    weight: float = 1


@dataclass
class Item:
    text: str
    solution: str
    boxes: list
    pictures: dict


class MoodleBox(Box):
    def match(self, typed):
        value = float(re.match(_NUMBER, typed.replace(",", ""))[0])
        for position, option in enumerate(self.options):
            centre, tolerance = map(float, option.split(":"))
            if abs(value - centre) <= tolerance + 1e-14 * max(1, abs(centre)):
                return position
        return None

    def mark(self, given):
        if self.kind == "number":
            return 0 if (found := self.match(given)) is None else self.shares[found]
        total = sum(self.shares[position] for position in given)
        return total if self.kind == "one" else min(max(total, 0), 1)


class CanvasBox(Box):
    def mark(self, given, rounding=True):
        """Most versions round a typed number in the browser, and the latest do not."""
        if self.kind == "number":
            value = Decimal(f"{float(given):.4f}" if rounding else given)
            return int(any(low <= value <= high for low, high in self.options))
        hits = sum(self.shares[position] for position in given)
        return max(hits - (len(given) - hits), 0) / sum(self.shares)


def read_moodle(path):
    """{category: {question's name: Item}}."""
    categories = {}
    for question in ElementTree.parse(path).getroot():
        if question.get("type") == "category":
            items = categories.setdefault(question.findtext("category/text"), {})
            continue
        text, solution = (question.findtext(f"{tag}/text") for tag in _TEXTS)
        pictures = {}
        for element in map(question.find, _TEXTS):
            own = {file.get("name"): b64decode(file.text) for file in element.iter("file")}
            used = re.findall(r'src="([^"]*)"', element.findtext("text"))
            pictures |= {name: own[name.removeprefix("@@PLUGINFILE@@/")] for name in used}
        boxes = [_moodle_box(*found) for found in _GAP.findall(text)]
        assert bool(boxes) == (question.get("type") == "cloze")
        if question.get("type") == "essay":
            boxes = [MoodleBox("essay", weight=float(question.findtext("defaultgrade")))]
        assert question.findtext("name/text") not in items
        items[question.findtext("name/text")] = Item(_GAP.sub("", text), solution, boxes, pictures)
    return categories


_TEXTS = ("questiontext", "generalfeedback")


def _moodle_box(weight, kind, rest):
    def decoded(text):
        return html.unescape(text).replace("\\}", "}").replace("\\#", "#")

    kinds = {"NUMERICAL": "number", "MULTICHOICE_V": "one", "MULTIRESPONSE": "several"}
    box = MoodleBox(kinds[kind], weight=int(weight))
    for mark, percent, option, feedback in re.findall(f"~?{_ALTERNATIVE}", rest, re.DOTALL):
        assert "@@PLUGINFILE@@" not in option + feedback
        assert kind != "NUMERICAL" or re.fullmatch(f"{_NUMBER}:{_NUMBER}", option)
        box.options.append(decoded(option))
        box.shares.append(1 if mark == "=" else float(percent or 0) / 100)
        box.feedback.append(decoded(feedback))
    assert 1 in box.shares and (kind == "NUMERICAL" or len(box.options) > 1)
    if kind == "MULTIRESPONSE":
        total = sum(share for share in box.shares if share > 0)
        box.shares = [share / total if share > 0 else share for share in box.shares]
    return box


def read_canvas(path):
    """{"quiz/group": {item's title: Item}}, found through the manifest."""
    groups = {}
    with ZipFile(path) as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        files = {f.get("href"): package.read(f.get("href")) for f in manifest.findall(".//{*}file")}
    for resource in manifest.findall(".//{*}resource[@type='imsqti_xmlv1p2']"):
        quiz = ElementTree.fromstring(files[resource[0].get("href")])[0]
        meta = ElementTree.fromstring(files[f"{quiz.get('ident')}/assessment_meta.xml"])
        assert meta.findtext("{*}hide_results") == "always"
        total = 0
        for group in quiz.findall("{*}section/{*}section"):
            assert group.findtext(".//{*}selection_number") == "1"
            total += (points := float(group.findtext(".//{*}points_per_item")))
            groups[f"{quiz.get('title')}/{group.get('title')}"] = {
                item.get("title"): _canvas_item(item, points, files)
                for item in group.findall("{*}item")
            }
        assert abs(total - float(meta.findtext("{*}points_possible"))) < 1e-5
    return groups


def _canvas_item(item, points, files):
    kinds = {
        "numerical_question": "number",
        "multiple_choice_question": "one",
        "multiple_answers_question": "several",
        "essay_question": "essay",
    }
    box = CanvasBox(kinds[item.findtext(".//{*}fieldentry")], weight=points)
    said = {f.get("ident"): f.findtext(".//{*}mattext") for f in item.findall("{*}itemfeedback")}
    right = {}
    for condition in item.findall(".//{*}respcondition"):
        if low := condition.findtext(".//{*}vargte"):
            # Whatever it scores: Canvas gives full marks for every number that is listed.
            ends = (low, condition.findtext(".//{*}varlte"))
            box.options.append(tuple(Decimal(repr(float(end))) for end in ends))
        for test in condition.findall("*/{*}varequal") + condition.findall("*/{*}and/{*}varequal"):
            right[test.text] = condition.findtext("{*}setvar") == "100"
    for label in item.findall(".//{*}render_choice/{*}response_label"):
        box.options.append(label.findtext(".//{*}mattext"))
        box.shares.append(int(right.get(label.get("ident"), 0)))
        box.feedback.append(said.get(f"{label.get('ident')}_fb", ""))
    text = item.findtext("{*}presentation/{*}material/{*}mattext")
    assert len(text) <= 16 * 1024
    everything = "".join(material.text for material in item.findall(".//{*}mattext"))
    pictures = {
        name: files[unquote(name).removeprefix("$IMS-CC-FILEBASE$/")]
        for name in re.findall(r'src="([^"]*)"', everything)
    }
    return Item(text, said["general_fb"], [box], pictures)
