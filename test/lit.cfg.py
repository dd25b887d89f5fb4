"""Configures lit. A test is a .rel or .test file with RUN lines; folders named Inputs hold what tests read.

relc, the other programs of the build, and LLVM's tools (FileCheck, not, count, split-file, clang++) are on the PATH.
"""

import json
import os
import shlex
import sys
from pathlib import Path

import lit.formats

root = Path(__file__).resolve().parent.parent
build = Path(lit_config.params.get("build", root / "build")).resolve()
site = json.loads((build / "test" / "site.json").read_text())

lit_config.maxIndividualTestTime = 600

config.name = "relc"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".rel", ".test"]
config.excludes = ["Inputs", "bench", "corpus"]
config.test_source_root = str(root / "test")
config.test_exec_root = str(build / "test" / "output")

config.environment["PATH"] = os.pathsep.join([str(build / "bin"), site["llvm_tools"], os.environ["PATH"]])
config.environment["HOME"] = os.environ.get("HOME", str(build))

config.substitutions.append(("%on-every-engine", "%python %root/test/on_every_engine.py"))
for name, path in {
    "%root": root,
    "%build": build,
    "%examples": root / "lang" / "examples",
    "%workloads": root / "test" / "bench" / "workloads",
    "%python": sys.executable,
}.items():
    config.substitutions.append((name, shlex.quote(str(path))))

config.available_features.add("host-" + site["host"])
config.available_features.update("target-" + name for name in site["targets"].split(";"))
if (build / "python" / "bin" / "python").exists():
    config.available_features.add("gymnasium")
if site["sanitize"]:
    config.available_features.add("sanitizers")
