import argparse
import shutil
from pathlib import Path

from bench.store import shared_site


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench", description="Benchmark the local tier.")
    parser.add_argument("--llama-server", default="llama-server", help="The program, or its path.")
    parser.add_argument("--cases", type=Path, help="Cases for the demo catalog; ours by default.")
    parser.add_argument("--sample", type=int, default=60, help="How many cases each peer plays.")
    parser.add_argument("--naive", type=int, default=2, help="How many the naive design plays.")
    parser.add_argument(
        "--variant-cases", type=int, default=120, help="How many each variant plays."
    )
    parser.add_argument("--small-adapter", type=Path, help="An adapter trained for SmolLM2-135M.")
    parser.add_argument("--out", type=Path, default=Path("build/bench"))
    options = parser.parse_args()
    if not (program := shutil.which(options.llama_server)):
        parser.error(f"{options.llama_server} was not found; conda-forge's llama.cpp has it.")
    options.llama_server = Path(program)
    options.out.mkdir(parents=True, exist_ok=True)
    with shared_site() as site:
        from bench.designs.run import run

        tables = run(site, options)
    (options.out / "benchmark.md").write_text(tables, encoding="utf-8")
    print(tables)


if __name__ == "__main__":
    main()
