"""Moto's S3 server on loopback. It prints its port, and fails while the file named to it exists."""

import logging
import sys
from pathlib import Path

from moto.server import create_backend_app
from werkzeug.serving import make_server

outage = Path(sys.argv[1])
s3 = create_backend_app("s3")


def application(environ, start_response):
    try:
        with outage.open("r+") as file:
            file.seek(0, 2)
            file.write("refused\n")
    except FileNotFoundError:
        return s3(environ, start_response)
    environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
    start_response("503 Service Unavailable", [("Content-Length", "0")])
    return []


logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = make_server("127.0.0.1", 0, application, threaded=True)
print(server.port, flush=True)
server.serve_forever()
