"""The plugin in the real viewer, which needs a screen. scripts/test-napari gives it both."""

import time

import numpy as np
import patchlab
import pytest
from conftest import COLOUR, GREY, as_bytes, noisy
from numpy.testing import assert_allclose, assert_array_equal

napari = pytest.importorskip("napari")
from qtpy import QtCore, QtTest, QtWidgets

VOLUME = noisy(np.stack([np.roll(GREY, z, 1) for z in range(8)])).astype("f")


@pytest.fixture
def viewer():
    made = napari.Viewer()
    yield made
    made.close()


def widget_of(viewer):
    return viewer.window.add_plugin_dock_widget("patchlab", "Denoise")[1]


def press(button):
    QtTest.QTest.mouseClick(button, QtCore.Qt.MouseButton.LeftButton)


def finish(widget):
    while widget.cancel_button.isEnabled():
        QtWidgets.QApplication.processEvents()
        time.sleep(0.01)
    return widget.message.text()


def test_a_run_adds_the_result_and_the_removed_part(viewer):
    widget = widget_of(viewer)
    assert not widget.run_button.isEnabled()
    viewer.add_image(VOLUME, name="cells", scale=(2, 0.5, 0.5), translate=(0, 7, 9))
    press(widget.run_button)
    assert "Done" in finish(widget)
    result, removed = viewer.layers["cells denoised"], viewer.layers["cells removed"]
    assert_array_equal(result.data, patchlab.denoise(VOLUME, slice_step=4))
    assert_allclose(result.data + removed.data, VOLUME, atol=1e-4)
    for layer in (result, removed):
        assert_array_equal(layer.extent.world, viewer.layers["cells"].extent.world)
    assert widget.layers.currentText() == "cells"


def test_a_preview_covers_the_view(viewer):
    viewer.add_image(VOLUME, name="cells", scale=(1, 2, 2))
    widget = widget_of(viewer)
    viewer.dims.set_current_step(0, 5)
    viewer.camera.zoom *= 2
    for _ in range(2):
        viewer.screenshot(flash=False)
        press(widget.preview_button)
        assert "Done" in finish(widget)
    assert len(viewer.layers) == 3
    preview = viewer.layers["cells denoised (preview)"]
    z, y, x = (preview.translate / preview.scale).astype(int)
    depth, height, width = preview.data.shape
    assert (z, depth) == (5, 1) and height < 96 and width < 112
    assert np.std(preview.data[0] - patchlab.denoise(VOLUME)[z, y : y + height, x : x + width]) < 1


def test_colour_cancel_and_errors(viewer):
    photo = as_bytes(noisy(COLOUR))
    viewer.add_image(photo, name="photo")
    widget = widget_of(viewer)
    assert widget.axes.text() == "YXS"
    press(widget.run_button)
    press(widget.cancel_button)
    assert (finish(widget), len(viewer.layers)) == ("Cancelled.", 1)
    press(widget.preview_button)
    assert "Done" in finish(widget)
    press(widget.run_button)
    finish(widget)
    assert_array_equal(viewer.layers["photo denoised"].data, patchlab.denoise(photo, channel_axis=-1))
    widget.axes.setText("TZYX")
    press(widget.run_button)
    assert "one letter for each axis" in finish(widget)


def test_a_result_keeps_what_its_layer_says(viewer):
    viewer.dims.ndisplay = 3
    source = viewer.add_image(VOLUME[None, :3], units=("um",) * 4, axis_labels=list("czyx"), opacity=0.5)
    widget = widget_of(viewer)
    assert widget.axes.text() == "CZYX"
    press(widget.run_button)
    assert "Done" in finish(widget)
    result = viewer.layers[-1]
    assert (result.units, result.axis_labels, result.opacity) == (source.units, source.axis_labels, 0.5)


def test_a_sheared_preview_lies_on_its_source_and_keeps_alpha(viewer):
    source = viewer.add_image(as_bytes(noisy(np.dstack([COLOUR, COLOUR[::-1, :, 0]]))), shear=[0.4])
    widget = widget_of(viewer)
    viewer.camera.zoom *= 3
    viewer.screenshot(flash=False)
    press(widget.preview_button)
    assert "Done" in finish(widget)
    preview = viewer.layers[-1]
    y, x = np.round(source.world_to_data(preview.data_to_world((0, 0)))).astype(int)
    height, width, _ = preview.data.shape
    assert y > 0
    assert_array_equal(preview.data[..., 3], source.data[y : y + height, x : x + width, 3])


def test_a_blur_is_a_width_or_a_layer(viewer):
    widget = widget_of(viewer)
    point = np.outer(*[[1.0, 4, 6, 4, 1]] * 2)
    viewer.add_image(VOLUME[0], name="cells")
    viewer.add_image(point, name="bead")
    for text, psf in (("1.2", 1.2), ("bead", point)):
        widget.blur.setText(text)
        press(widget.run_button)
        assert "Done" in finish(widget)
        assert_array_equal(viewer.layers[-1].data, patchlab.denoise(VOLUME[0], psf=psf))
    widget.blur.setText("beed")
    press(widget.preview_button)
    assert "neither a layer nor numbers" in finish(widget)
