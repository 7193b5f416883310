"""Moto's S3 server on loopback, made as strict as real ones. It prints its port.

It fails while the file named to it exists, and adds a line there for each request that it refuses. The
file may begin with a status and a pattern for the requests to fail, such as "403 PUT .*parquet".
A bucket whose name begins with "eu-" is in eu-west-1.
"""

import logging
import re
import sys
from pathlib import Path

from moto.server import create_backend_app
from werkzeug.serving import make_server
from werkzeug.wrappers import Request, Response

outage = Path(sys.argv[1])
s3 = create_backend_app("s3")
CODES = {301: "PermanentRedirect", 403: "AccessDenied", 501: "NotImplemented", 503: "ServiceUnavailable"}


def outage_status(request):
    try:
        with outage.open("r+") as file:
            rule = re.match(r"(\d+) (.*)", file.read())
            if rule and not re.match(rule[2], f"{request.method} {request.full_path}"):
                return None
            file.write("\nrefused")
            return int(rule[1]) if rule else 503
    except FileNotFoundError:
        return None


@Request.application
def application(request):
    status, headers = outage_status(request), {}
    is_signed_for_europe = "/eu-west-1/" in request.headers.get("Authorization", "")
    if request.path.startswith("/eu-") and "Authorization" in request.headers:
        status, headers = status if is_signed_for_europe else 301, {"x-amz-bucket-region": "eu-west-1"}
    if any(
        name.startswith(("x-amz-trailer", "x-amz-sdk-checksum")) for name in request.headers.keys(lower=True)
    ):
        status = 501
    if status:
        request.get_data()
        return Response(f"<Error><Code>{CODES[status]}</Code></Error>", status, headers)
    answer = Response.from_app(s3, request.environ, buffered=True)
    answer.headers.update(headers)
    return answer


logging.getLogger("werkzeug").setLevel(logging.ERROR)
server = make_server("127.0.0.1", 0, application, threaded=True)
print(server.port, flush=True)
server.serve_forever()
