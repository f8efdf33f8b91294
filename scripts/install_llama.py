"""Installs conda-forge's CPU build of llama.cpp into a folder, with no conda tool."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def main(folder: str) -> None:
    packages = await solve(["conda-forge"], ["llama.cpp ==9222 cpu*"], virtual_packages=VirtualPackage.detect())
    await install(packages, target_prefix=folder, show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
