"""Has lit run the GoogleTest programs, so that all tests share one report."""

from pathlib import Path

import lit.formats

build = Path(lit_config.params.get("build", Path(__file__).resolve().parents[2] / "build")).resolve()
(build / "unit").mkdir(exist_ok=True)

config.name = "unit"
config.test_format = lit.formats.GoogleTest(".", "_test")
config.test_source_root = config.test_exec_root = str(build / "unit")
