"""A table that has been read, and the points that a choice of its columns gives."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from svmgui.core.limits import check_features, check_limits
from svmgui.core.plane import Plane
from svmgui.runtime.arrays import Floats, Ints, Labels
from svmgui.runtime.errors import SvmguiError
from svmgui.runtime.language import joined, refused, tr
from svmgui.tables.choice import (
    NO_COLUMN,
    Candidate,
    ColumnChoice,
    candidates_of,
    choose_axes,
    left_out_note,
    likely_group,
    likely_labels,
    named_label,
    passed_over_note,
)
from svmgui.tables.contents import Contents, Likeness, Profile
from svmgui.tables.numbers import name_with_unit
from svmgui.tables.rows import Cells, Unlabelled
from svmgui.tables.words import (
    ColumnName,
    cell_text,
    find_column,
    find_name,
    has_own_names,
    listed,
    lookalike_notes,
    parse_labels,
    quoted,
)

_MOST_RIVALS = 40  # In a note.


@dataclass(frozen=True)
class Points:
    """The labelled points of a table, and how they were read."""

    X: Floats  # (n, 2), or (n, d) if features were asked for
    labels: Labels  # (n,) int64 or str
    notes: list[str]  # The choice of columns, and then what was assumed or skipped.
    columns: tuple[str, ...]  # The features' names, and then the label's.
    lines: Ints  # (n,) Each point's line in its file: or its sheet row, or its record from 1.
    cells: Cells | None = field(default=None, repr=False)  # Of the other columns.
    unlabelled: Unlabelled | None = field(default=None, repr=False)  # Rows with no label.

    @property
    def groups(self) -> Ints | None:
        """(n,) A number for each point's subject, if the table has a column that names them."""
        return self.cells.subjects if self.cells else None


class Table(Contents):
    """Chooses among its columns, and gives their points."""

    def grouped_by(self, wanted: ColumnName | Literal[False]) -> "Table":
        """The same table, with this column as its group. None guesses, and False takes none."""
        table = copy(self)
        table.form = self.form | {"group": wanted}
        return table

    def group(self, label: int) -> int | None:
        """The column whose values say which rows are of one subject."""
        wanted = self.form.get("group")
        return likely_group(self, label) if wanted is None else self._given_group

    @property
    def _given_group(self) -> int | None:
        wanted = self.form.get("group")
        return None if wanted is False else find_column(self.names, wanted)

    def _profiles_without(self, group: int | None) -> list[Profile]:
        """For a guess at the label or the axes, neither of which can be the group."""
        return [
            replace(each, is_coordinate=False, is_ignored=True) if index == group else each
            for index, each in enumerate(self.profiles)
        ]

    def choose(
        self, x: ColumnName = None, y: ColumnName = None, label: ColumnName = None
    ) -> ColumnChoice:
        """The columns given, by name or by number from 1, and the likeliest for the rest."""
        choice = self.guess(x, y, label)
        try:
            is_plain = len(self.names) == 3 and len(self.points(choice).notes) == 1
        except SvmguiError:
            is_plain = False
        return replace(choice, doubtful=choice.doubtful or not is_plain)

    def choose_like(self, names: Sequence[str]) -> ColumnChoice:
        """The columns for a test set, whose training points have these features and then label."""
        *feature_names, label_name = names
        found = self.find_names(feature_names)
        features = [index for index in found if index is not None]
        if len(features) == len(found):
            label = find_name(self.names, label_name)
            return self._with_label(features, None if label in features else label)
        choice = self.choose()
        if self.has_header and has_own_names(feature_names):
            note = tr(
                "The table lacks the training points' columns {names}.", names=listed(feature_names)
            )
            return replace(choice, doubtful=True, note=note)
        return choice

    def guess(self, x: ColumnName, y: ColumnName, label: ColumnName) -> ColumnChoice:
        """As `choose`, but without trying the choice on every row."""
        across, up, given = (find_column(self.names, wanted) for wanted in (x, y, label))
        if given is None:
            given = self._known_label((across, up))
        profiles = self._profiles_without(self._given_group)
        labels = likely_labels(profiles, (across, up)) if given is None else [given]
        if labels:
            profiles = self._profiles_without(self.group(labels[0]))
        axes = choose_axes(profiles, across, up, next(iter(labels), None), avoid_flags=True)
        choice = self._with_label(axes, given, labels)
        if across is not None and up is not None:
            return choice
        passed_over = passed_over_note(self, (*axes, choice.label))
        return replace(choice, note=joined(choice.note, passed_over))

    def guess_features(
        self, features: str | Sequence[str | int], label: ColumnName
    ) -> ColumnChoice:
        """`features` is "all", or columns by name or by number from 1."""
        given = find_column(self.names, label)
        if not isinstance(features, str):
            if any(wanted is None for wanted in features):
                raise SvmguiError("A feature must be a column's name or number, not None.")
            columns = [find_column(self.names, wanted) for wanted in features]
            return self._with_label([index for index in columns if index is not None], given)
        if features != "all":
            raise SvmguiError(
                f'features must be "all" or a list of columns, such as [{quoted(features)}].'
            )
        labels = self._labels(given, taken=[None])
        candidates = self.candidates(labels[0])
        left_out = left_out_note(self, candidates, labels[0])
        wanted = [each.column for each in candidates if not each.objection]
        if not wanted:
            raise SvmguiError(f"No column of numbers is fit to be a feature. {left_out}".strip())
        choice = self._with_label(wanted, given, labels)
        return replace(choice, note=joined(choice.note, left_out))

    def _known_label(self, taken: Sequence[int | None]) -> int | None:
        if self.marked_label is not None and self.marked_label not in taken:
            return self.marked_label
        return named_label(self._profiles_without(self._given_group), taken)

    def _labels(self, given: int | None, taken: Sequence[int | None]) -> list[int]:
        """The label, and then every other column that could be meant."""
        known = self._known_label(taken) if given is None else given
        profiles = self._profiles_without(self._given_group)
        labels = likely_labels(profiles, taken) if known is None else [known]
        if not labels:
            raise refused("There is no column of classes, only {names}.", names=listed(self.names))
        return labels

    def _with_label(
        self, features: Sequence[int], given: int | None, labels: Sequence[int] = ()
    ) -> ColumnChoice:
        """`labels` are the likeliest, if they have been ranked already."""
        label, *rivals = labels or self._labels(given, features)
        choice = self.with_features(ColumnChoice(0, 0, label), features)
        if rivals:
            note = tr(
                "Took {best} for the label. It could also be {others}.",
                best=quoted(self.names[label]),
                others=listed([self.names[index] for index in rivals], _MOST_RIVALS),
            )
            return replace(choice, doubtful=True, note=note, rivals=tuple(rivals))
        column = self.profiles[label]
        fewest = min(self.profiles[index].distinct for index in features)
        is_obvious = column.is_text or (
            label == 2 and column.is_discrete and column.distinct <= fewest
        )
        is_known = given is not None or label == self._known_label(features)
        return replace(choice, doubtful=not (is_known or is_obvious))

    def any_label(self, taken: Sequence[int | None]) -> int | None:
        """The label, in a table that need not have one."""
        known = self._known_label(taken)
        if known is not None or self.row_count < 4:
            return known
        labels = likely_labels(self.profiles, taken)
        return next((i for i in labels if self.profiles[i].likeness is Likeness.CLASSES), None)

    def with_features(self, choice: ColumnChoice, features: Sequence[int]) -> ColumnChoice:
        """The same label, with one or more columns as the features."""
        if not features:
            raise refused("The features must be at least one column.")
        x, *rest = features
        return replace(choice, x=x, y=rest[0] if rest else NO_COLUMN, others=tuple(rest[1:]))

    def candidates(self, label: int) -> list[Candidate]:
        """Every column of numbers but the label, each with any objection to it as a feature."""
        return candidates_of(self, label, self.group(label))

    def points(self, choice: ColumnChoice, plane: Plane | None = None) -> Points:
        """The rows that have a value in every chosen column, or in the `plane`'s best pair."""
        features, label = choice.features, choice.label
        self._check(choice)
        values, notes = self.values(features)
        labelled = self.has_value(label)
        gaps = np.isnan(values.T, order="C")
        places = plane.used if plane and plane.kind == "pair" else slice(None)
        needed = np.array(features)[places].tolist()
        usable = labelled & ~gaps[places].any(axis=0)
        if not usable.any():
            reason = self.why(0, needed, label)
            if len(features) == 2:
                raise refused("No row has a usable x, y and label: {reason}.", reason=reason)
            raise refused("No row has every feature and a label: {reason}.", reason=reason)
        lacks_label = ~labelled & ~gaps.all(axis=0)
        blank = np.flatnonzero(lacks_label)
        notes += self.skipped(usable | lacks_label, needed, label)
        notes += self.without_label(blank)
        cells, codes = self.label_codes(label)
        X = values
        if not usable.all():
            X, codes = X[usable], codes[usable]
        check_limits(len(X), 0)
        present = np.flatnonzero(np.bincount(codes))
        classes = self._classes([cells[code] for code in present], label, len(X))
        position = np.zeros(len(cells), dtype=np.intp)
        position[present] = np.arange(len(present))
        notes = [self._said_with_label(features, label), *filter(None, [choice.note]), *notes]
        notes += lookalike_notes({str(name) for name in classes})

        names, chosen = self._names_for(choice), (*features, label)
        others = self.cells(np.flatnonzero(usable), names, without=chosen)
        if (group := self.group(label)) is not None and group not in chosen:
            others = replace(others, group_name=names[group])
            notes.append(others.group_note())
        return Points(
            X,
            classes[position].take(codes),
            notes,
            tuple(names[index] for index in chosen),
            others.lines,
            others,
            self.unlabelled(blank, values[blank], names) if len(blank) else None,
        )

    def said(self, features: Sequence[int]) -> str:
        """The choice of features, as a sentence."""
        names = [self.names[index] for index in features]
        if len(names) == 1:
            return tr("The feature is {name}.", name=listed(names))
        if len(names) == 2:
            return tr("x is {x} and y is {y}.", x=quoted(names[0]), y=quoted(names[1]))
        return tr("The {count:,} features are {names}.", count=len(names), names=listed(names))

    def _said_with_label(self, features: Sequence[int], label: int) -> str:
        names = [self.names[index] for index in features]
        label_name = quoted(self.names[label])
        if len(names) == 1:
            return tr(
                "The feature is {name} and the label is {label}.",
                name=listed(names),
                label=label_name,
            )
        if len(names) == 2:
            x, y = map(quoted, names)
            return tr("x is {x}, y is {y} and the label is {label}.", x=x, y=y, label=label_name)
        return tr(
            "The {count:,} features are {names} and the label is {label}.",
            count=len(names),
            names=listed(names),
            label=label_name,
        )

    def _check(self, choice: ColumnChoice) -> None:
        chosen = (*choice.features, choice.label)
        check_features(len(choice.features))
        if not all(0 <= index < len(self.names) for index in chosen):
            raise refused("x, y and the label must be different columns of the table.")
        if self._given_group in chosen:
            raise refused(
                "{name} is the group, so it cannot also be a feature or the label.",
                name=quoted(self.names[self._given_group or 0]),
            )
        index, times = Counter(chosen).most_common(1)[0]
        name = quoted(self.names[index])
        if times > 1 and index == choice.label:
            raise refused(
                "{name} is both a feature and the label: they must be different columns.", name=name
            )
        if times > 1:
            raise refused("{name} is given twice: they must be different columns.", name=name)

    def _names_for(self, choice: ColumnChoice) -> list[str]:
        """Of every column. Three that have no names are x, y and class."""
        names = list(self.names)
        is_nameless = not self.has_header and not self.grid.omits_zeros
        if is_nameless and len(names) == 3 and choice.x < choice.y:
            names[choice.x] = name_with_unit("x", self.units[choice.x])
            names[choice.y] = name_with_unit("y", self.units[choice.y])
            names[choice.label] = "class"
        return names

    def _classes(self, cells: list[str], index: int, rows: int) -> Labels:
        name = quoted(self.names[index])
        try:
            if len(cells) > 5000:  # No use in comparing so many spellings.
                check_limits(0, len(cells))
            classes = parse_labels([cell_text(cell) for cell in cells])
            check_limits(0, len(set(classes.tolist())))
        except SvmguiError as error:
            raise refused(
                "{refusal} Is {name} the right column for the label?", refusal=error, name=name
            ) from None
        if len(cells) > max(3, 0.8 * rows) and not self.profiles[index].is_discrete:
            raise refused(
                "{name} holds measurements, not classes. Name the label column.", name=name
            )
        if max(map(len, cells)) > 200:  # Every point's label takes the room of the longest.
            raise refused(
                "A label in {name} is longer than the limit of 200 characters.", name=name
            )
        return classes
