"""Symbol libraries: a folder of SVG files and a manifest each."""
