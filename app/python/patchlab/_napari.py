"""The napari plugin."""

from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, get_args

import napari
import numpy as np
from napari.utils.transforms import CompositeAffine
from numpy.typing import NDArray
from qtpy import QtCore, QtWidgets

from ._job import Progress, in_equal_parts, run
from ._labelled import LETTERS
from ._layout import Layout
from ._recipe import Denoised, Recipe
from ._restoration import Method, denoise
from ._stores import ORDER, Stack, Store, to_store

USUAL_AXES = {2: "YX", 3: "ZYX", 4: "TZYX", 5: "TCZYX"}
POLL_MILLISECONDS = 50
BLUR_HELP = (
    "A blur to undo: auto, a Gaussian's deviation in pixels, the name of a layer that shows one point, "
    "or NA, wavelength, index, voxel width and depth of a widefield microscope, with lengths in nanometres"
)


@dataclass(frozen=True)
class Outcome:
    denoised: NDArray[Any]
    removed: NDArray[np.float32]
    corner: tuple[int, ...] | None = None
    """Where a preview lies in the layer's data."""


def _data_of(layer: Any) -> Store:
    return to_store("the layer", layer.data[0] if layer.multiscale else layer.data)


def _blur_keywords(text: str, layer: Any) -> dict[str, Any]:
    if layer is not None:
        return {"psf": np.asarray(_data_of(layer))}
    if text in ("", "none", "auto"):
        return {"psf": "auto"} if text == "auto" else {}
    try:
        numbers = [float(part) for part in text.split(",")]
    except ValueError:
        raise ValueError(f"{text!r} is neither a layer nor numbers. {BLUR_HELP}.") from None
    return {"psf": numbers[0]} if len(numbers) == 1 else {"optics": numbers[:3], "voxel": numbers[3:] or None}


def _denoise_all(data: Store, axes: str, step: float, keywords: dict[str, Any], progress: Progress) -> Outcome:
    removed = np.empty(data.shape, np.float32)
    return Outcome(denoise(data, axes=axes, slice_step=step, removed=removed, progress=progress, **keywords), removed)


def _denoise_view(
    data: Store, axes: str, step: float, keywords: dict[str, Any], view: list[range], progress: Progress
) -> Outcome:
    """The values that a whole run gives there, but for rounding."""
    layout = Layout.of(data, None, axes).with_bands()
    keywords = {**keywords, "psf": layout.blurs(keywords.get("psf"))[0]}
    alpha = keywords.pop("alpha")
    layout.require_within_limits()
    view = [*view, *map(range, layout.shape[len(view) :])]
    view = [range(size) if letter == "S" else span for letter, span, size in zip(layout.letters, view, layout.shape)]
    part = dict(zip(layout.letters, view))
    apart = [span for letter, span in zip(layout.letters, view) if letter not in ORDER]
    result = np.empty([len(span) for span in view], data.dtype)

    def work(job: Any) -> None:
        for target in in_equal_parts(job, Layout(result.shape, layout.letters).stacks(result)):

            def write(one: Denoised, target: Stack = target) -> None:
                target.write(one.page, one.picture)

            source = Stack(data, layout.letters, tuple(span[at] for span, at in zip(apart, target.place)))
            Recipe(keywords, data.dtype, alpha=alpha, slice_step=step).render(job, source, write, part=part)

    run(work, progress, None)
    noisy = np.asarray(data[tuple(slice(span.start, span.stop) for span in view)])
    return Outcome(result, np.subtract(noisy, result, dtype=np.float32), tuple(span.start for span in view))


class DenoiseWidget(QtWidgets.QWidget):  # type: ignore[misc]
    def __init__(self, napari_viewer: "napari.Viewer") -> None:
        super().__init__()
        self.viewer = napari_viewer
        self.layers = QtWidgets.QComboBox()
        self.axes = QtWidgets.QLineEdit(toolTip="A letter for each axis: T time, Z depth, C channel, S colour, Y and X")
        self.method = QtWidgets.QComboBox()
        self.method.addItems(get_args(Method))
        self.method.setCurrentText("balanced")
        self.strength = QtWidgets.QDoubleSpinBox(maximum=10, value=1, singleStep=0.1)
        self.blur = QtWidgets.QLineEdit(placeholderText="none", toolTip=BLUR_HELP)
        self.preview_button = QtWidgets.QPushButton("Preview the view", clicked=lambda: self._start(preview=True))
        self.run_button = QtWidgets.QPushButton("Denoise", clicked=lambda: self._start(preview=False))
        self.cancel_button = QtWidgets.QPushButton("Cancel", clicked=self._cancel)
        self.bar = QtWidgets.QProgressBar()
        self.message = QtWidgets.QLabel(wordWrap=True, textFormat=QtCore.Qt.TextFormat.PlainText)
        self.message.setAlignment(QtCore.Qt.AlignmentFlag.AlignTop)
        self.message.setMinimumHeight(6 * self.message.fontMetrics().lineSpacing())  # napari gives it no more.
        form = QtWidgets.QFormLayout(self)
        for title, field in {"Layer": self.layers, "Axes": self.axes, "Method": self.method}.items():
            form.addRow(title, field)
        form.addRow("Strength", self.strength)
        form.addRow("Sharpen", self.blur)
        for row in (self.preview_button, self.run_button, self.bar, self.cancel_button, self.message):
            form.addRow(row)

        self._thread = ThreadPoolExecutor(1, "patchlab")
        self._running: tuple[Future[Outcome], Any] | None = None
        # Shared with the worker, which must not touch a widget.
        self._state = state = {"done": 0.0, "cancelled": 0.0}
        self._previews: list[Any] = []
        self._choices: list[Any] = []
        self._timer = QtCore.QTimer(self, interval=POLL_MILLISECONDS, timeout=self._poll)
        self.destroyed.connect(lambda: state.update(cancelled=1))
        QtWidgets.QApplication.instance().aboutToQuit.connect(lambda: state.update(cancelled=1))
        self.layers.activated.connect(self._guess_axes)
        self.viewer.layers.events.inserted.connect(self._list_layers)
        self.viewer.layers.events.removed.connect(self._list_layers)
        self._list_layers()

    def _layer(self) -> Any:
        return self._choices[self.layers.currentIndex()] if self._choices else None

    def _list_layers(self, _event: object = None) -> None:
        before = self._layer()
        images = [layer for layer in self.viewer.layers if isinstance(layer, napari.layers.Image)]
        self._choices = [layer for layer in images if layer not in self._previews]
        self.layers.clear()
        self.layers.addItems([layer.name for layer in self._choices])
        if before in self._choices:
            self.layers.setCurrentIndex(self._choices.index(before))
        else:
            self._guess_axes()
        self._enable()

    def _guess_axes(self) -> None:
        if (layer := self._layer()) is not None:
            labels = (getattr(layer, "axis_labels", ["?"]), self.viewer.dims.axis_labels[-layer.ndim :])
            named = ["".join(LETTERS.get(str(label).lower(), "?") for label in one) for one in labels]
            known = [letters for letters in named if "?" not in letters] or [USUAL_AXES.get(layer.ndim, "")]
            self.axes.setText(known[0] + "S" * layer.rgb)

    def _enable(self) -> None:
        busy = self._running is not None
        self.preview_button.setEnabled(bool(self._choices) and not busy)
        self.run_button.setEnabled(bool(self._choices) and not busy)
        self.cancel_button.setEnabled(busy)

    def _view_of(self, layer: Any) -> list[range]:
        shape = _data_of(layer).shape
        shown = [axis - self.viewer.dims.ndim + layer.ndim for axis in self.viewer.dims.displayed]
        point = layer.world_to_data(self.viewer.dims.point)
        corners = layer.corner_pixels * (layer.downsample_factors[layer.data_level] if layer.multiscale else 1)
        view = []
        for axis in range(layer.ndim):
            ends = corners[:, axis] if axis in shown else [round(point[axis])] * 2
            first, last = (min(max(int(end), 0), shape[axis] - 1) for end in ends)
            view.append(range(first, last + 1))
        return view

    def _start(self, preview: bool) -> None:
        layer, axes, state = self._layer(), self.axes.text().strip().upper(), self._state
        sizes = dict(zip(axes, np.abs(layer.scale)))
        step = float(sizes["Z"] / sizes["X"]) if {"Z", "X"} <= sizes.keys() else 1
        keywords = {"method": self.method.currentText(), "strength": self.strength.value()}
        keywords["alpha"] = bool(layer.rgb) and _data_of(layer).shape[-1] == 4
        view, blur = self._view_of(layer), self.blur.text().strip()
        point = next((one for one in self._choices if one.name == blur), None)

        def report(done: float) -> None:
            state["done"] = done
            if state["cancelled"]:
                raise CancelledError

        def work() -> Outcome:
            data = _data_of(layer)
            keywords.update(_blur_keywords(blur, point))
            if preview:
                return _denoise_view(data, axes, step, keywords, view, report)
            return _denoise_all(data, axes, step, keywords, report)

        state.update(done=0, cancelled=0)
        self._running = self._thread.submit(work), layer
        self.message.setText("Denoising…")
        self._enable()
        self._timer.start()

    def _cancel(self) -> None:
        self._state["cancelled"] = 1

    def _poll(self) -> None:
        self.bar.setValue(round(100 * self._state["done"]))
        if self._running is None or not self._running[0].done():
            return
        (future, layer), self._running = self._running, None
        self._timer.stop()
        self.bar.reset()
        self._enable()
        try:
            self._show(layer, future.result())
            self.message.setText("Done. The removed part should look like noise alone.")
        except CancelledError:
            self.message.setText("Cancelled.")
        except (ValueError, TypeError, OSError, MemoryError) as error:
            self.message.setText(f"Could not denoise: {error}")

    def _show(self, layer: Any, outcome: Outcome) -> None:
        for old in self._previews:
            if old in self.viewer.layers:
                self.viewer.layers.remove(old)
        self._previews = []
        shift = np.zeros(layer.ndim) if outcome.corner is None else np.array(outcome.corner[: layer.ndim])
        place = {name: getattr(layer, name) for name in ("scale", "rotate", "shear", "translate")}
        place["translate"] = CompositeAffine(**place)(shift)
        place |= {
            name: getattr(layer, name) for name in ("affine", "rgb", "units", "axis_labels") if hasattr(layer, name)
        }
        add: Callable[..., Any] = self.viewer.add_image
        suffix = "" if outcome.corner is None else " (preview)"
        spread = 3 * float(np.nanstd(outcome.removed.ravel()[:: 1 + outcome.removed.size // 10**6])) or 1
        # napari shows colours from 0 to 1, whatever the limits.
        removed = 0.5 + outcome.removed[..., :3] / (2 * spread) if layer.rgb else outcome.removed
        limits = (0, 1) if layer.rgb else (-spread, spread)
        looks = {name: getattr(layer, name) for name in ("contrast_limits", "gamma", "colormap", "blending", "opacity")}
        added = [
            add(removed, name=f"{layer.name} removed{suffix}", contrast_limits=limits, **place),
            add(outcome.denoised, name=f"{layer.name} denoised{suffix}", **looks, **place),
        ]
        added[0].visible = False  # In three dimensions napari cannot add a hidden layer.
        self._previews = [] if outcome.corner is None else added
        self._list_layers()
