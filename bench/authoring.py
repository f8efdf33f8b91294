"""Measures `stipule ask`: how many sentences end right, declined or wrong, and its time beside llama.cpp's own."""

import argparse
import json
import os
import shutil
import socket
import statistics
import subprocess
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
SENTENCES = ROOT / "bench" / "sentences"
CACHE = Path(
    os.environ.get("STIPULE_CACHE") or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "stipule"
)
TIMED_SENTENCES = 12


def run(*command: str | Path) -> Any:
    done = subprocess.run([*map(str, command), "--json"], stdout=subprocess.PIPE, check=False)
    if done.returncode > 1:
        raise SystemExit(done.stdout.decode())
    return json.loads(done.stdout)


def llama_alone(model: Path, input_tokens: int, output_tokens: int) -> float:
    """Seconds for the server to start, read that many tokens and write that many, with no grammar."""
    server = (
        os.environ.get("STIPULE_LLAMA_SERVER") or shutil.which("llama-server") or CACHE / "llama.cpp/bin/llama-server"
    )
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    threads = min(max((os.cpu_count() or 1) // 2, 1), 4)
    options = (
        f"--host 127.0.0.1 --port {port} --cache-ram 0 --parallel 1 --ctx-size 4096 --threads {threads} --no-warmup"
    )
    body = {
        "prompt": list(range(1000, 1000 + input_tokens)),
        "n_predict": output_tokens,
        "ignore_eos": True,
        "temperature": 0,
    }
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    started = time.monotonic()
    with subprocess.Popen(
        [server, "--model", model, *options.split()], stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL
    ) as process:
        while process.poll() is None:
            try:
                direct.open(f"http://127.0.0.1:{port}/completion", json.dumps(body).encode()).close()
            except urllib.error.URLError:
                time.sleep(0.01)
            else:
                process.kill()
                return time.monotonic() - started
    raise SystemExit(f"{server} ended early")


def time_whole_asks(stipule: Path) -> None:
    practice = json.loads((SENTENCES / "practice.json").read_text(encoding="utf-8"))
    ours, ratios = [], []
    with tempfile.NamedTemporaryFile("w", suffix=".json") as schema:
        for case in practice["cases"][:: len(practice["cases"]) // TIMED_SENTENCES]:
            Path(schema.name).write_text(json.dumps(practice["schemas"][case["schema"]]), encoding="utf-8")
            started = time.monotonic()
            attempts = run(stipule, "ask", "-s", schema.name, "--model", "local", "--transcript", case["intent"])[
                "transcript"
            ]
            ours.append(time.monotonic() - started)
            model = max((CACHE / "models").glob("stipule-*.gguf"), key=lambda path: path.stat().st_mtime)
            tokens = (sum(attempt[key] for attempt in attempts) for key in ("inputTokens", "outputTokens"))
            ratios.append(ours[-1] / llama_alone(model, *tokens))
    seconds, ratio = statistics.median(ours), statistics.median(ratios)
    print(f"\nA whole `ask` takes {seconds:.1f} s, {ratio:.2f}x llama.cpp alone (medians of {len(ours)}).")


def main() -> None:
    sets = sorted(path.stem for path in SENTENCES.glob("*.json"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stipule", type=Path, default=ROOT / "build" / "bin" / "stipule")
    parser.add_argument("--model", default="local")
    parser.add_argument("--set", choices=[*sets, "time"], help="only these sentences, or only the timing")
    options = parser.parse_args()

    if options.set != "time":
        print("| Sentences | Right | Declined | Wrong |\n|---|---|---|---|", flush=True)
    for name in (name for name in sets if options.set in (None, name)):
        report = run(options.stipule, "eval", SENTENCES / f"{name}.json", "--model", options.model)
        total = len(report["cases"])
        counts = " | ".join(f"{report[key]} ({report[key] / total:.1%})" for key in ("right", "declined", "wrong"))
        print(f"| {name} ({total}) | {counts} |", flush=True)
    if options.model == "local" and options.set in (None, "time"):
        time_whole_asks(options.stipule)


if __name__ == "__main__":
    main()
