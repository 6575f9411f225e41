"""Run every command of docs/study.md against the practice network, in the folder named."""

import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[1] / "docs" / "study.md"


def main(folder: Path) -> None:
    text = PAGE.read_text(encoding="utf-8")
    first, *steps = re.findall(r"```sh\n(.*?)```", text, re.DOTALL)
    folder.mkdir()
    run(first, folder)
    study = folder / "study"
    with subprocess.Popen(["scrapy", "practice"], cwd=study, stdout=subprocess.PIPE) as practice:
        try:
            assert practice.stdout
            port = re.findall(rb"127\.0\.0\.1:(\d+)", practice.stdout.readline())[0].decode()
            for step in steps:
                run(step.replace(":8400/", f":{port}/"), study)
        finally:
            practice.terminate()
    named = set(re.findall(r"[\w/-]+\.(?:tex|pdf|csv|html|json)\b", text))
    if missing := [name for name in sorted(named) if not (study / name).is_file()]:
        sys.exit(f"The study names files that its commands did not write: {missing}")


def run(commands: str, folder: Path) -> None:
    subprocess.run(["bash", "-euxo", "pipefail", "-c", commands], cwd=folder, check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
