"""Prints its port, then serves until standard input closes."""

import logging
import os
import sys
import threading

from moto.server import create_backend_app
from werkzeug.serving import make_server

from tests.harness.moto_speedups import speed_up

if __name__ == "__main__":
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    speed_up()
    app, lock = create_backend_app("dynamodb"), threading.Lock()

    def one_at_a_time(environ, start_response):
        # moto rolls a transaction back by restoring a copy of the table, which would undo other requests' writes.
        with lock:
            return list(app(environ, start_response))

    server = make_server("127.0.0.1", 0, one_at_a_time, threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(server.server_port, flush=True)
    sys.stdin.read()
    os._exit(0)
