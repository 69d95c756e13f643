"""A task's files and pasted tables, as each domain would read them."""

from collections.abc import Sequence
from dataclasses import replace

from llmp.domain.folder import DomainFolder
from llmp.domain.forms import Statement
from llmp.domain.statements import Passage, nearest_form, parse_readback
from llmp.domain.timeline.anchor import Anchor
from llmp.errors import InputError
from llmp.inputs.attachments import Attachment
from llmp.inputs.calendars import Calendars, busy_form
from llmp.inputs.given import Given
from llmp.inputs.headings import Header, find_header, wanted_headings
from llmp.inputs.pasted import split_tables
from llmp.inputs.sheets import DELIMITERS, delimited, workbook
from llmp.inputs.tables import read_table

_MAX_LINES = 20_000


class _MisfitError(InputError):
    """The file may well suit another domain. `understood` counts the lines that suit this one."""

    def __init__(self, message: str, understood: int) -> None:
        super().__init__(message)
        self.understood = understood


class TaskFiles:
    def __init__(self, text: str, files: Sequence[Attachment]) -> None:
        self._text, self._files = text, files
        calendars = [each for each in files if each.kind == "calendar"]
        self._calendars = Calendars(calendars) if calendars else None
        self._read: dict[str, tuple[str, Given]] = {}
        self._workbooks = {each: workbook(each) for each in files if each.kind == "workbook"}

    def suited(self, folders: Sequence[DomainFolder]) -> list[DomainFolder]:
        """The domains that know the files best. A pasted table settles it only where there is no prose around it."""
        fitting, faults = [], []
        # A table is read only where it is best known, so that a fault in a row is one that the user would recognise.
        known = {folder.name: sum(self._known(each, folder) for each in self._files) for folder in folders}
        for folder in (each for each in folders if known[each.name] == max(known.values())):
            try:
                self.given(folder)
                fitting.append(folder)
            except _MisfitError as error:
                faults.append(error)
        if not fitting:
            nearest = max(faults, key=lambda each: each.understood)
            raise InputError(f"{str(nearest).rstrip('.')}\nNo other domain reads the files; name yours with --domain.")
        if not self._files:
            tabled = [each for each in fitting if self.given(each).passages]
            fitting = [each for each in tabled if not parse_readback(self.rest(each), each.forms)[1]]
        most = max((self.given(each).columns for each in fitting), default=0)
        best = [each for each in fitting if self.given(each).columns == most] or list(folders)
        if len(best) > 1 and not self._text:
            raise InputError(f"The files suit {' and '.join(each.name for each in best)}. Name one with --domain.")
        return best

    def rest(self, folder: DomainFolder) -> str:
        """The task's text, less its tables."""
        return self._reading(folder)[0].rstrip()

    def given(self, folder: DomainFolder) -> Given:
        """All but the calendars, which wait for the task's dates."""
        return self._reading(folder)[1]

    def passages(self, folder: DomainFolder, said: Sequence[Statement]) -> list[Passage]:
        passages = self.given(folder).passages
        said = [*(each for passage in passages for each in passage.statements), *said]
        return [*passages, *self._calendars.passages(folder, said)] if self._calendars and said else passages

    def anchored(self, anchor: Anchor) -> Anchor:
        """Beside real calendars, "Tuesday" is the next one. A date in the task still comes first."""
        return replace(anchor, date=anchor.pinned().today) if self._calendars and not anchor.date else anchor

    def _reading(self, folder: DomainFolder) -> tuple[str, Given]:
        if folder.name not in self._read:
            rest, pasted = split_tables(self._text, folder)
            self._read[folder.name] = rest, sum((self._file(each, folder) for each in self._files), Given()) + pasted
        return self._read[folder.name]

    def _file(self, file: Attachment, folder: DomainFolder) -> Given:
        if file.kind == "calendar":
            if busy_form(folder) is None:
                raise _MisfitError(f"{file.name}: the domain {folder.name} takes no calendars", -1)
            return Given()
        if file.person:
            raise InputError(f"{file.name}: NAME=FILE is for a calendar, and this is none")
        if headers := self._headers(file, folder):
            tabled = [header.sheet.name for header in headers]
            others = Given(unknown=[each.name for each in self._workbooks.get(file, ()) if each.name not in tabled])
            return sum((read_table(header, folder) for header in headers), others)
        if file.kind == "workbook" or file.name.lower().endswith((".csv", ".tsv")):
            raise _no_table(file, folder)
        if not file.text.strip():
            raise InputError(f"{file.name}: the file is empty")
        return _statements(file, folder)

    def _known(self, file: Attachment, folder: DomainFolder) -> int:
        return sum(header.known for header in self._headers(file, folder))

    def _headers(self, file: Attachment, folder: DomainFolder) -> list[Header]:
        """Of a text's delimiters, the right one is that which gives the most headings."""
        if file.kind == "workbook":
            return [each for sheet in self._workbooks[file] if (each := find_header(sheet, folder.tables))]
        head = "\n".join(file.text[:100_000].split("\n")[:100]) if file.kind == "text" else ""
        found = [each for mark in DELIMITERS if (each := find_header(delimited("", head, mark), folder.tables))]
        best = max(found, key=lambda each: each.known, default=None)
        return [replace(best, sheet=delimited(file.name, file.text, best.sheet.delimiter))] if best else []


def _statements(file: Attachment, folder: DomainFolder) -> Given:
    given, lines = Given(), file.text.split("\n")
    if len(lines) > _MAX_LINES:
        raise InputError(f"{file.name}: it has more than the limit of {_MAX_LINES:,} lines")
    for number, line in enumerate(lines, 1):
        passages, strays = parse_readback(line, folder.forms)
        place = f"{file.name}, line {number}"
        if strays:
            nearest = nearest_form(line, folder.forms)
            message = f'{place}: "{line.strip()[:200]}" is no statement of {folder.name}. Did you mean "{nearest}"?'
            raise _MisfitError(message, sum(len(parse_readback(each, folder.forms)[1]) == 0 for each in lines[:50]))
        if statements := [each for passage in passages for each in passage.statements]:
            given.passages.append(Passage(f"{place}: {line.strip()}", statements))
    return given


def _no_table(file: Attachment, folder: DomainFolder) -> InputError:
    wanted = f"needs the headings {wanted_headings(folder.tables)}" if folder.tables else "takes no tables"
    return _MisfitError(f"{file.name}: no header was found; the domain {folder.name} {wanted}", len(folder.tables))
