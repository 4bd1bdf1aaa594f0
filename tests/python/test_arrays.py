import pickle
from functools import partial

import numpy as np
import patchlab
import pytest
from conftest import COLOUR, GREY, as_bytes, noisy, psnr
from numpy.testing import assert_allclose, assert_array_equal

denoise = partial(patchlab.denoise, method="fast")
IMAGE = noisy(GREY)


def test_any_order_stride_and_byte_order():
    image = as_bytes(noisy(COLOUR)).astype(np.uint16)
    expected = denoise(image, channel_axis=-1)
    read_only = np.frombuffer(b"\0" + image.tobytes(), image.dtype, offset=1).reshape(image.shape)
    for view in [np.asfortranarray(image), image[::-1].copy()[::-1], image.repeat(2, 1)[:, ::2], image.astype(">u2")]:
        assert_array_equal(denoise(view, channel_axis=-1), expected)
    assert_array_equal(denoise(read_only, channel_axis=-1), expected)
    for axis in (0, 1, -2):
        assert_array_equal(denoise(np.moveaxis(image, 2, axis), channel_axis=axis), np.moveaxis(expected, 2, axis))
    assert_array_equal(denoise(image, axes="yxc"), expected)
    assert_array_equal(denoise(image.T, axes="SXY"), expected.T)


@pytest.mark.parametrize("dtype", [np.int64, np.uint64, np.longdouble])
def test_types_that_no_file_has(dtype):
    image = as_bytes(IMAGE)
    result = denoise(image.astype(dtype))
    assert result.dtype == dtype
    assert_allclose(result.astype(float).clip(0), denoise(image.astype(float)).clip(0), atol=0.5)


def test_lists_and_the_largest_integers():
    assert_array_equal(denoise(IMAGE.tolist()), denoise(IMAGE))
    top = np.where(GREY > 100, np.iinfo(np.int64).max, 0)
    assert denoise(top, sigma=1e17)[GREY > 100].min() > 0


def test_the_input_is_left_alone():
    image = IMAGE.astype(np.float32)
    assert not np.shares_memory(denoise(image, strength=0), image)
    denoise(image)
    patchlab.inpaint(image, GREY == 20)
    assert_array_equal(image, IMAGE.astype(np.float32))


def test_frames_help_each_other_along_any_axis():
    film = noisy(np.tile(GREY, (7, 1, 1)))
    together = denoise(film, axes="TYX")
    alone = denoise(film, axes="QYX")
    assert_array_equal(alone[2], denoise(film[2]))
    assert psnr(GREY, together) > psnr(GREY, alone) + 2
    assert_array_equal(denoise(film), denoise(film, axes="ZYX"))
    assert_array_equal(denoise(np.moveaxis(film, 0, 2), axes="YXT"), np.moveaxis(together, 0, 2))
    colour = noisy(np.tile(COLOUR, (3, 1, 1, 1)))
    assert_array_equal(denoise(colour, axes="TYX", channel_axis=-1), denoise(colour, axes="TYXC"))


def test_each_series_has_its_own_noise():
    stack = np.stack([noisy(np.tile(GREY, (4, 1, 1)), sigma, sigma) for sigma in (10, 30)], axis=1)
    noises = patchlab.estimate_noise(stack, axes="TCYX")
    assert [noise.sigma for noise in noises] == pytest.approx([10, 30], rel=0.1)
    assert_array_equal(denoise(stack, axes="TCYX", noise=noises), denoise(stack, axes="TCYX"))


@pytest.mark.parametrize("offset", [0, 1e10])
def test_measured_noise_can_be_kept_and_told(offset):
    image = 4.0 * np.random.default_rng(0).poisson(np.tile(GREY, (2, 2))) + offset
    noise = pickle.loads(pickle.dumps(patchlab.estimate_noise(image)))
    assert offset <= noise.channels[0].levels[0] < noise.channels[0].levels[-1] <= image.max()
    assert_allclose(denoise(image, noise=noise) - offset, denoise(image) - offset, atol=0.1)


def test_inpainting_changes_only_what_each_frames_mask_marks():
    film = noisy(np.tile(GREY, (2, 1, 1)), 1)
    masks = np.random.default_rng(0).random(film.shape) < 0.2
    result = patchlab.inpaint(np.where(masks, np.nan, film), masks)
    assert_array_equal(result[~masks], film[~masks])
    assert psnr(film, result) > 33
    assert_array_equal(patchlab.inpaint(film, masks[1].astype(int))[1], result[1])
    assert_array_equal(patchlab.inpaint(film, np.zeros(GREY.shape)), film)


def test_a_learned_dictionary_denoises():
    patches = np.lib.stride_tricks.sliding_window_view(GREY, (8, 8)).reshape(-1, 64)
    atoms = patchlab.ITKrM(96, max_iter=20, random_state=0).fit(patches - patches.mean(1, keepdims=True)).components_
    result = patchlab.denoise(IMAGE, method="sparse", dictionary=atoms)
    assert psnr(GREY, result) > psnr(GREY, patchlab.denoise(IMAGE, method="sparse")) > psnr(GREY, IMAGE) + 5


def test_an_untouched_image_warns():
    for image, cause in [(np.ones((32, 32)), "no noise"), (IMAGE[:3, :3].round(), "smaller than")]:
        with pytest.warns(UserWarning, match=cause):
            assert_array_equal(denoise(image), image)


@pytest.mark.parametrize(
    ("image", "arguments", "error", "cause"),
    [
        (None, {}, TypeError, "NoneType"),
        ("photo.png", {}, TypeError, "not str"),
        (IMAGE + 0j, {}, TypeError, "complex"),
        (IMAGE > 0, {}, TypeError, "bool"),
        (np.ma.masked_less(IMAGE, 0), {}, TypeError, "masked"),
        (IMAGE[0], {}, ValueError, "rows and columns"),
        (IMAGE[:0], {}, ValueError, "no pixels"),
        (IMAGE * 1e100, {}, ValueError, "scale them"),
        (IMAGE * 1e-100, {}, ValueError, "scale them"),
        (COLOUR, {}, ValueError, "channel_axis=-1"),
        (COLOUR[None], {}, ValueError, "TCYX"),
        (COLOUR, {"channel_axis": 3}, ValueError, "channel_axis"),
        (COLOUR, {"channel_axis": True}, TypeError, "channel_axis"),
        (COLOUR, {"channel_axis": 0, "axes": "YXC"}, ValueError, "contradicts"),
        (COLOUR, {"axes": "YX"}, ValueError, "one letter for each"),
        (COLOUR, {"axes": "YXX"}, ValueError, "one X"),
        (IMAGE, {"channel_axis": 0}, ValueError, "beside its channels"),
        (IMAGE, {"axes": 2}, TypeError, "letters"),
        (IMAGE, {"method": "magic"}, ValueError, "'fast'"),
        (IMAGE, {"sigma": -1}, ValueError, "sigma must be from 0"),
        (IMAGE, {"sigma": np.nan}, ValueError, "sigma"),
        (IMAGE, {"sigma": "5"}, TypeError, "sigma"),
        (IMAGE, {"noise": 5}, TypeError, "sigma takes a number"),
        (IMAGE, {"noise": []}, ValueError, "0 series"),
        (IMAGE, {"sigma": 5, "noise": patchlab.Camera(1)}, ValueError, "exclude"),
        (IMAGE, {"seed": -1}, ValueError, "seed"),
        (IMAGE, {"workers": 0}, ValueError, "workers"),
        (IMAGE, {"progress": True}, TypeError, "callable"),
        (IMAGE, {"dtype": np.uint8}, TypeError, "dtype"),
        (IMAGE, {"alpha": True}, ValueError, "channel axis"),
        (IMAGE, {"dictionary": np.eye(10)}, ValueError, "square patches"),
        (np.zeros((8, 8, 600)), {"channel_axis": -1}, ValueError, "limit is 512"),
        (np.broadcast_to(np.uint8(0), (10**6, 10**6)), {}, ValueError, "limit"),
    ],
)
def test_bad_input_names_its_cause(image, arguments, error, cause):
    with pytest.raises(error, match=cause):
        patchlab.denoise(image, **arguments)


def test_bad_masks_and_regions():
    for mask, cause in [(np.ones((3, 3)), "mask has shape"), (np.ones(GREY.shape), "every")]:
        with pytest.raises(ValueError, match=cause):
            patchlab.inpaint(IMAGE, mask)
    for region, cause in [((0, 0, 500, 500), "leaves"), ((9, 9, 9, 50), "empty")]:
        with pytest.raises(ValueError, match=cause):
            patchlab.estimate_noise(IMAGE, region=region)


def test_an_even_texture_is_not_taken_for_a_slope_in_the_noise():
    grains = np.random.default_rng(1).standard_normal((257, 257))
    sand = 128 + 4 * (grains[1:, 1:] + grains[:-1, 1:] + grains[1:, :-1] + grains[:-1, :-1]) / 2
    assert patchlab.estimate_noise(noisy(sand, 10)).sigma < 10.5
