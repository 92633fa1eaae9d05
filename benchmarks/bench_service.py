"""In a service: requests over loopback, and Ctrl-C."""

import http.client
import json
import os
import pickle
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from benchmarks import peers
from benchmarks.endless import ENDLESS, interrupted
from pykernel.classify import TextClassifier

ROOT = Path(__file__).parent.parent
APPS = {"pykernel": "examples.service:app", "rjieba + scikit-learn": "benchmarks.peer_service:app"}


@pytest.fixture(scope="module")
def files(corpora, tmp_path_factory):
    folder, train = tmp_path_factory.mktemp("service"), corpora.labelled("tnews", "train")
    TextClassifier().fit(*train).save(folder / "model")
    (folder / "pipeline").write_bytes(pickle.dumps(peers.fit_pipeline(*train)))
    return {"MODEL": str(folder / "model"), "PIPELINE": str(folder / "pipeline")}


@pytest.mark.parametrize("tool", APPS)
def test_requests(report, corpora, files, tool):
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        listener.listen()
        command = [
            sys.executable,
            "-m",
            "uvicorn",
            APPS[tool],
            "--fd",
            str(listener.fileno()),
            "--log-level",
            "error",
        ]
        server = subprocess.Popen(
            command, cwd=ROOT, env=os.environ | files, pass_fds=[listener.fileno()]
        )
        connection, times = http.client.HTTPConnection(*listener.getsockname(), timeout=60), []
        try:
            for text in corpora.labelled("tnews", "test")[0][:3200]:
                body, start = json.dumps({"text": text}).encode(), time.perf_counter()
                connection.request("POST", "/classify", body, {"Content-Type": "application/json"})
                assert b"label" in connection.getresponse().read()
                times.append(time.perf_counter() - start)
        finally:
            connection.close()
            server.terminate()
            server.wait()
    for share in 50, 99:
        report.add("service", f"p{share}", tool, float(np.percentile(times[200:], share)))


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c(report, name):
    printed = subprocess.check_output(
        [sys.executable, "-c", interrupted(name)], cwd=ROOT, text=True
    )
    report.add("interrupts", name, "from Ctrl-C to the stop", float(printed.split()[-1]))
