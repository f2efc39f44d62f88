"""What the columns that say who a student is are called, in English and Portuguese."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from exgen.answers.typed import folded

Meaning = Literal[
    "id", "bare-id", "student", "login", "email", "name", "first-name", "last-name", "paper",
    "room", "group", "section", "language", "version", "large-print", "role", "time",
]  # fmt: skip

_STUDENT = r"(?:d[eoa]a? )?(?:alun[oa]|estudante|discente|student)(?: a)?"
_NUMBER = r"(?:n|no|n o|nr|nro|num|numero)"

# Whole headings, as `plain` writes them. The first that fits counts.
_PATTERNS: dict[Meaning, str] = {
    "id": rf"student ?(?:id|no|nr|number|code)(?: number)?|id ?number|sis user id|ra|dre|nusp|nmec"
    rf"|(?:{_NUMBER} |codigo )?(?:d[ea] )?matricula(?: {_STUDENT})?|registro academico|matr?"
    rf"|(?:{_NUMBER}|id|codigo|cod) (?:{_STUDENT}|usp|mec|mecanografico|de identificacao)"
    r"|(?:matric|matriculation|registration|roll|candidate) (?:no|number)",
    # These may only count the rows, or be the LMS's own number.
    "bare-id": rf"id|user ?id|number|codigo|{_NUMBER}",
    # This may hold ids or names.
    "student": r"students?|alun[oa]s?(?: a)?|estudantes?|discentes?",
    "login": r"user ?name|(?:sis )?login(?: id)?|net ?id|integration id"
    r"|(?:nome de |identificacao de )?(?:usuario|utilizador)",
    "email": r"(?:student |endereco de )?e ?mail(?: address| institucional)?"
    r"|(?:endereco de )?correio elec?tronico",
    "name": rf"(?:full |student ?|display )?name|nome(?: completo)?(?: {_STUDENT})?",
    "first-name": r"(?:first|given|fore) ?names?|nome proprio|primeiro nome",
    "last-name": r"(?:last|family|sur) ?name|sobrenome|apelidos?|ultimo nome",
    "paper": r"paper(?: code| id)?|code|prova|codigo d[ao] (?:prova|enunciado|exame|teste)",
    "room": r"(?:exam )?room|sala",
    "group": r"groups?|class|grupos?|turmas?",
    "section": r"section|secc?ao",
    "language": r"language|lang|idioma|lingua",
    "version": r"version|versao",
    "large-print": r"large ?print|(?:letra|fonte|prova) (?:grande|ampliada)",
    "role": r"roles?|papel|papeis",
    "time": r"timestamp|carimbo de data hora|completion time|hora de conclusao",
}
_COMPILED = {meaning: re.compile(pattern) for meaning, pattern in _PATTERNS.items()}


def plain(heading: str) -> str:
    """Without case, accents or punctuation: 'N.º de Matrícula' is 'n o de matricula'."""
    return " ".join(re.findall(r"[^\W_]+", folded(heading).replace("º", "o")))


@lru_cache(maxsize=1024)
def meaning_of(heading: str) -> Meaning | None:
    # Microsoft Forms adds a digit to a question that is named like a column of its own.
    words = plain(heading).rstrip("0123456789 ")
    return next((meaning for meaning, fits in _COMPILED.items() if fits.fullmatch(words)), None)


def columns_by_meaning(headings: Sequence[str]) -> dict[Meaning, list[int]]:
    columns: dict[Meaning, list[int]] = {}
    for column, heading in enumerate(headings):
        if meaning := meaning_of(heading):
            columns.setdefault(meaning, []).append(column)
    return columns


def is_canvas_furniture(first_cell: str) -> bool:
    """Whether a row of a Canvas gradebook is one of those that are not students."""
    return plain(first_cell) in {
        *("points possible", "pontos possiveis", "student test", "test student"),
        *("aluno testar", "testar aluno", "aluno de teste"),
    }
