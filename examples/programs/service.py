"""An agent that is an HTTP service, and answers each POST: python service.py PORT"""

import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from with_openai import answer


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        question = self.rfile.read(int(self.headers["Content-Length"])).decode()
        said = answer(question)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"{said}\n".encode())


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
