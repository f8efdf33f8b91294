"""Installs a package from conda-forge into a folder, with no conda tool: `install_conda.py FOLDER SPECIFICATION`."""

import asyncio
import os
import sys

from rattler import VirtualPackage, install, solve


async def main(folder: str, specification: str) -> None:
    packages = await solve(["conda-forge"], [specification], virtual_packages=VirtualPackage.detect())
    await install(packages, target_prefix=folder, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
    # With rattler loaded, Python sometimes crashes as it shuts down, after a whole install.
    os._exit(0)
