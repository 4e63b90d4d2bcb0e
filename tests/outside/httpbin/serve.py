"""Serves httpbin on two loopback ports, the second with mutual TLS, while the command in the arguments runs."""

import logging
import os
import ssl
import subprocess
import sys
import threading

from httpbin import app
from werkzeug.serving import make_server


def serve(tls: ssl.SSLContext | None) -> str:
    server = make_server("127.0.0.1", 0, app, threaded=True, ssl_context=tls)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return str(server.port)


def main() -> int:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain("server.crt", "server.key")
    tls.load_verify_locations("server.crt")
    tls.verify_mode = ssl.CERT_REQUIRED
    port = serve(None)
    variables = {"PORT": port, "BASE": f"http://127.0.0.1:{port}", "TLS_PORT": serve(tls)}
    return subprocess.run(sys.argv[1:], env=os.environ | variables, check=False).returncode


sys.exit(main())
