import subprocess
import sys
import urllib.request
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_wheel_serves_the_demo_away_from_the_checkout(new_site, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True)
    target = tmp_path / "installed"
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--target",
        target,
    ]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True)

    adapter = "chat/local/adapter/*.*"
    assert {path.name for path in target.glob(adapter)} == {
        path.name for path in ROOT.glob(adapter)
    }

    site = new_site({"PYTHONPATH": str(target)}, demo=True)
    site.program = target / "bin" / "parley"
    where = site.manage("shell", "--no-imports", "-c", "import market; print(market.__file__)")
    assert where.stdout.startswith(str(target))
    site.start()
    assert site.get("/api/v1/listings")["count"] > 0
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    stylesheet = next(ROOT.glob("static/**/*.css")).relative_to(ROOT)
    for path in ("", stylesheet):
        with direct.open(f"{site.url}/{path}") as response:
            assert response.status == 200
