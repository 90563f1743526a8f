from airglyph.cli import main

main()
