"""Give every file and folder of the Unity package a .meta file, and remove those left behind.

Unity ignores whatever lacks one in a package installed from git. A new GUID comes from the asset's path,
so every run agrees; an existing .meta is never rewritten, so scenes keep their references when an asset
is moved together with it.
"""

import argparse
import uuid
from collections.abc import Iterator
from pathlib import Path

PACKAGE = Path(__file__).parent / "Package"
GUID_NAMESPACE = uuid.uuid5(uuid.NAMESPACE_DNS, "org.airglyph.whiteboard")
IMPORTERS = {
    ".asmdef": "AssemblyDefinitionImporter",
    ".cs": "MonoImporter",
    ".json": "TextScriptImporter",
    ".md": "TextScriptImporter",
    ".shader": "ShaderImporter",
}


def assets(folder: Path) -> Iterator[Path]:
    """Yield all that needs a .meta. A folder ending in `~` needs none, but its samples' contents do."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.suffix == ".meta":
            continue
        if not path.name.endswith("~"):
            yield path
        if path.is_dir():
            yield from assets(path)


def meta_text(asset: Path, package: Path) -> str:
    name = asset.relative_to(package).as_posix()
    lines = ["fileFormatVersion: 2", f"guid: {uuid.uuid5(GUID_NAMESPACE, name).hex}"]
    if asset.is_dir():
        lines += ["folderAsset: yes", "DefaultImporter:"]
    elif name == "package.json":
        lines.append("PackageManifestImporter:")
    else:
        lines.append(IMPORTERS.get(asset.suffix, "DefaultImporter") + ":")
    lines += ["  externalObjects: {}", "  userData:", "  assetBundleName:", "  assetBundleVariant:"]
    return "\n".join(lines) + "\n"


def write_metas(package: Path) -> None:
    wanted = {asset.with_name(asset.name + ".meta"): asset for asset in assets(package)}
    present = set(package.rglob("*.meta"))
    for meta in sorted(present - wanted.keys()):
        meta.unlink()
        print("removed", meta.relative_to(package))
    for meta in sorted(wanted.keys() - present):
        meta.write_text(meta_text(wanted[meta], package), encoding="utf-8", newline="\n")
        print("wrote", meta.relative_to(package))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", nargs="?", type=Path, default=PACKAGE, help="the package's folder")
    folder = parser.parse_args().package
    if not (folder / "package.json").is_file():
        parser.error(f"{folder} is not a Unity package: it has no package.json")
    write_metas(folder)
