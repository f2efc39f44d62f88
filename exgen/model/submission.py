"""What was handed in, and whose it turned out to be."""

from msgspec import Struct


class Answer(Struct, frozen=True, omit_defaults=True):
    """One part, exactly as typed or as read from a sheet."""

    typed: str
    # Why a person must read it, as a key in templates/doubts.toml. Empty where there is no doubt.
    doubt: str = ""
    # The name of its cropped picture in `Submission.images`.
    image: str = ""


class Submission(Struct, frozen=True, omit_defaults=True):
    """One file, one row of a table or one scanned page."""

    # For people: "class.xlsx, row 7", "all.zip/Ana_12_assignsubmission_file/a.txt".
    source: str
    # By printed label, such as "1a". A part left empty need not be here.
    answers: dict[str, Answer]
    # The paper's code and the student's id or email, as the submission itself gives them.
    paper: str = ""
    student: str = ""
    # Any other id, email or name that it gives.
    also_named: tuple[str, ...] = ()
    # Why the whole needs a person, in a sentence for the instructor. Empty where it does not.
    problem: str = ""
    # Things worth telling that hold nothing up.
    notes: tuple[str, ...] = ()
    # When it was handed in, in ISO 8601, where that is known.
    time: str = ""
    # The resolved path of the file given, or found in a folder, that this came out of.
    file: str = ""
    # For one page of an answer sheet: its number, and how many pages that sheet has.
    page: int = 0
    pages: int = 0
    # Pictures as PNG or JPEG bytes, by name.
    images: dict[str, bytes] = {}
    # Who the LMS or the form says sent it: a name, and a Canvas id or an email.
    sender: str = ""
    sender_id: str = ""
    # What one student's file was saved as, after its folder: "007/answers.txt". Empty for a row.
    saved_as: str = ""
    # Of the bytes of a file with a problem, to tell it from another of the same name.
    digest: str = ""
