"""Generates the package's messages and stubs from the protos whenever it is built."""

import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

GENERATED = ["src/furrow/v1", "src/furrow/plugin/v1"]


class GenerateStubs(BuildHookInterface):
    def initialize(self, _version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        folder = root / "proto"  # where a source distribution has them
        if not folder.is_dir():
            folder = root.parents[1] / "proto"
        protos = [path.relative_to(folder).as_posix() for path in sorted(folder.rglob("*.proto"))]
        if self.target_name == "sdist":
            build_data["force_include"].update({str(folder / name): f"proto/{name}" for name in protos})
            return

        for package in GENERATED:
            shutil.rmtree(root / package, ignore_errors=True)
        outputs = [f"--{kind}_out={root / 'src'}" for kind in ("python", "grpc_python", "mypy", "mypy_grpc")]
        subprocess.run([sys.executable, "-m", "grpc_tools.protoc", "-I.", *outputs, *protos], cwd=folder, check=True)
        for package in GENERATED:
            (root / package / "__init__.py").touch()
        build_data["artifacts"] += GENERATED
        build_data["dependencies"] += [f"grpcio>={version('grpcio-tools')}", f"protobuf>={protobuf_version(root)}"]


def protobuf_version(root: Path) -> str:
    """The oldest protobuf that accepts the generated code, which names it in its header."""
    code = (root / GENERATED[0] / "article_pb2.py").read_text(encoding="utf-8")
    return code.split("# Protobuf Python Version: ")[1].split()[0]
