import pytest

SHAPES = {
    "ring": '<circle r="10"/>',
    "tick": '<path d="M0 10 L5 15 L20 0"/>',
    "box": '<rect width="20" height="10"/>',
}


@pytest.fixture
def make_library(tmp_path):
    """Write a folder with ring.svg, tick.svg, box.svg and a manifest, and return its path as text."""

    def make(manifest="format = 1\n[symbols.ring]\n[symbols.tick]\n", name="shapes"):
        folder = tmp_path / name
        folder.mkdir(exist_ok=True)
        for label, shape in SHAPES.items():
            (folder / f"{label}.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg">{shape}</svg>')
        (folder / "library.toml").write_bytes(manifest.encode())
        return str(folder)

    return make
