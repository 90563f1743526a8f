"""Decoding and segmentation, on pictures drawn with Pillow rather than with the code under test."""

import io
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageDraw

from airglyph.ink.pixels import to_pixels
from airglyph_protocol.drawing import Drawing
from airglyph_protocol.errors import InputError

FLAG = np.array([[0, 1], [0, 0], [0.7, 0.2], [0, 0.5]])
FORMATS = ["PNG", "JPEG", "BMP", "TIFF", "WEBP"]
Y, X = np.indices((480, 640))
LIGHTING = {
    "even": np.ones(X.shape),
    "dim": np.full(X.shape, 0.3),
    "slope": 1 - X / 900,
    "lamp": 0.35 + 0.65 * np.exp(-((X - 200) ** 2 + (Y - 100) ** 2) / 6e4),
    "hard shadow": np.where(Y + 0.4 * X > 330, 0.4, 1),
    "shadow of a block": np.where((X > 260) & (Y > 200), 0.5, 1),
}


def flag(ink="black", board="white", pen=5, mode="RGB", size=(640, 480)):
    image = Image.new(mode, size, board)
    points = FLAG * size[1] * 0.6 + (size[0] * 0.3, size[1] * 0.2)
    ImageDraw.Draw(image).line(points.ravel().tolist(), ink, pen, joint="curve")
    return image


def lit(image, lighting, noise):
    values = np.asarray(image.convert("L")) * 0.92 * LIGHTING[lighting]
    values += np.random.default_rng(0).normal(0, noise, values.shape)
    return Image.fromarray(values.clip(0, 255).astype(np.uint8))


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def assert_is_the_flag(data):
    seen, drawn = to_pixels(Drawing(image=data)), to_pixels(Drawing((FLAG + 1,)))
    assert np.corrcoef(seen.ravel(), drawn.ravel())[0, 1] > 0.95


def refusal(data):
    with pytest.raises(InputError) as error:
        to_pixels(Drawing(image=data))
    return error.value.code


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_is_read(kind):
    assert_is_the_flag(saved(flag(), kind))


@pytest.mark.parametrize("mode", ["1", "L", "P", "LA", "RGBA", "CMYK", "F", "I"])
def test_every_colour_mode_is_read(mode):
    assert_is_the_flag(saved(flag().convert(mode), "TIFF" if mode in ("CMYK", "F", "I") else "PNG"))


@pytest.mark.parametrize("white", [1023, 65535])
def test_sixteen_bits_are_read_whatever_their_range(white):
    assert_is_the_flag(saved(Image.fromarray(np.asarray(flag(mode="1")).astype(np.uint16) * white)))


@pytest.mark.parametrize("ink", ["black", "white", "yellow"])
@pytest.mark.parametrize("hidden", [(0, 0, 0, 0), (255, 255, 255, 0)])
@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_ink_on_a_transparent_ground_is_found(ink, hidden, mode):
    assert_is_the_flag(saved(flag(ink, hidden, mode="RGBA").convert(mode)))


@pytest.mark.parametrize(
    ("kind", "mode"), [("JPEG", "RGB"), *((k, m) for k in ("PNG", "TIFF", "WEBP") for m in ("RGB", "RGBA"))]
)
def test_exif_rotation_is_applied(kind, mode):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    image = flag(board=(255, 255, 255, 0), mode="RGBA").convert(mode)
    assert_is_the_flag(saved(image.transpose(Image.Transpose.ROTATE_90), kind, exif=exif))


@pytest.mark.parametrize(
    ("ink", "board"),
    [
        ("yellow", "white"),
        ("#d0d0d0", "white"),
        ("black", "yellow"),
        ("white", "black"),
        ("blue", "black"),
        ("white", "blue"),
        ("pink", "darkgreen"),
        ("white", "gray"),
        ("white", "#b4b4b4"),
        ("black", "#404040"),
        ("red", "gray"),
    ],
)
def test_ink_of_any_colour_is_found_on_a_board_of_another(ink, board):
    assert_is_the_flag(saved(flag(ink, board)))


@pytest.mark.parametrize(
    ("pen", "size"), [(1, (4000, 3000)), (1, (640, 480)), (18, (640, 480)), (30, (640, 480)), (3, (48, 48))]
)
def test_pen_width_does_not_matter(pen, size):
    assert_is_the_flag(saved(flag(pen=pen, size=size, mode="L")))


@pytest.mark.parametrize("lighting", LIGHTING)
@pytest.mark.parametrize(("noise", "kind"), [(0, "PNG"), (6, "PNG"), (3, "JPEG")])
class TestLighting:
    def test_shadows_and_noise_are_not_ink(self, lighting, noise, kind):
        assert_is_the_flag(saved(lit(flag(), lighting, noise), kind, compress_level=1))

    def test_chalk_is_found(self, lighting, noise, kind):
        assert_is_the_flag(saved(lit(flag("white", "#303030"), lighting, noise), kind, compress_level=1))

    def test_a_bare_board_is_blank(self, lighting, noise, kind):
        assert refusal(saved(lit(flag("white"), lighting, noise), kind, compress_level=1)) == "blank_image"


@pytest.mark.parametrize("colour", [(0, 0, 0, 0), "white", "black", "teal"])
@pytest.mark.parametrize("size", [(1, 1), (1, 5000), (300, 2), (64, 64)])
def test_one_colour_is_blank(colour, size):
    assert refusal(saved(Image.new("RGBA", size, colour))) == "blank_image"


@pytest.mark.parametrize(("ink", "board"), [("black", "white"), ("white", "black")])
def test_ink_may_lie_along_the_edges_of_a_tight_crop(ink, board):
    assert_is_the_flag(saved(flag(ink, board).crop((190, 94, 396, 385))))
    box = Image.new("L", (90, 90), ink)
    box.paste(board, (3, 3, 87, 87))
    pixels = to_pixels(Drawing(image=saved(box)))
    assert pixels[32, 32] == 255
    assert max(pixels[6, 32], pixels[32, 6], pixels[57, 32], pixels[32, 57]) < 200


def test_dust_and_a_far_dot_are_dropped():
    image = Image.new("RGB", (1200, 480), "white")
    image.paste(flag(pen=7))
    ImageDraw.Draw(image).circle((1100, 60), 4, "black")
    ImageDraw.Draw(image).point([(20, 20), (500, 400)], "black")
    assert_is_the_flag(saved(image))


@pytest.mark.parametrize(("ink", "board"), [("black", "white"), ("white", "black"), ("red", "white")])
def test_a_filled_shape_stays_filled(ink, board):
    image = Image.new("RGB", (640, 480), board)
    ImageDraw.Draw(image).circle((300, 220), 120, ink)
    pixels = to_pixels(Drawing(image=saved(image)))
    assert pixels[22:42, 22:42].max() == pixels.min() < 200


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("kind", [*FORMATS, "GIF"])
def test_a_cut_or_foreign_file_is_refused(kind):
    data = saved(flag(), kind)
    assert {refusal(data[:length]) for length in (0, 9, 30, 200)} == {"bad_image"}


def test_a_huge_image_is_refused_by_its_header():
    assert refusal(saved(Image.new("1", (6000, 6000)))[:100]) == "too_large"
    assert refusal(bytes(17 * 2**20)) == "too_large"


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.sampled_from(FORMATS),
    st.sampled_from(["RGB", "RGBA"]),
    st.dictionaries(st.integers(0, 200), st.integers(0, 255), max_size=4),
)
def test_a_damaged_file_gives_pixels_or_an_input_error(kind, mode, damage):
    data = bytearray(saved(flag(pen=2, size=(32, 32), mode="RGB" if kind == "JPEG" else mode), kind))
    for place, value in damage.items():
        data[place % len(data)] = value
    with suppress(InputError):
        assert to_pixels(Drawing(image=bytes(data))).shape == (64, 64)
