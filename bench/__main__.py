import argparse
from pathlib import Path

from bench.store import shared_site

PARTS = {
    "peer": "against llama-server, which is compiled the first time",
    "variants": "one change at a time",
    "cold": "a cold against a warm cache",
    "designs": "against a model of 1.7B, which is downloaded (3.4 GB), and a prompt with no cache",
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m bench", description="Benchmark the local tier.")
    about = "; ".join(f"{name}: {what}" for name, what in PARTS.items())
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help=about)
    parser.add_argument("--sample", type=int, help="How many cases each part plays.")
    parser.add_argument("--rounds", type=int, default=4, help="How many crowds meet the peer.")
    parser.add_argument("--small-adapter", type=Path, help="An adapter trained for SmolLM2-135M.")
    parser.add_argument("--out", type=Path, default=Path("build/bench"))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    with shared_site() as site:
        from bench.designs.run import Parts

        parts = Parts(site, options)
        for name in options.only:
            tables = getattr(parts, name)(options.out / f"{name}.png")
            (options.out / f"{name}.md").write_text(tables, encoding="utf-8")
            print(tables, flush=True)


if __name__ == "__main__":
    main()
