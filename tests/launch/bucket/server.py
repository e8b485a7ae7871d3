"""As much of Cloud Storage's JSON API as gcsfs and TensorStore use, for one bucket in memory."""

import http.server
import itertools
import json
import re
from urllib.parse import parse_qsl, unquote, urlsplit

TIME = "2026-01-01T00:00:00.000Z"


class Bucket(http.server.ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Request)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.objects, self.uploads, self.generations = {}, {}, itertools.count(1)

    def describe(self, name):
        content, generation = self.objects[name]
        sizes = {"size": str(len(content)), "generation": str(generation)}
        times = {"timeCreated": TIME, "updated": TIME}
        return {"kind": "storage#object", "bucket": "bucket", "name": name, **sizes, **times}

    def listing(self, prefix="", delimiter="", **_):
        names = sorted(name for name in list(self.objects) if name.startswith(prefix))
        deeper = {name for name in names if delimiter and "/" in name[len(prefix) :]}
        return {
            "kind": "storage#objects",
            "items": [self.describe(name) for name in names if name not in deeper],
            "prefixes": sorted({name[: name.index("/", len(prefix)) + 1] for name in deeper}),
        }


class Request(http.server.BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def handle_any(self):
        url = urlsplit(self.path)
        query, bucket = dict(parse_qsl(url.query)), self.server
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if not (path := re.search(r"/b/bucket(/o)?/?(.*)", url.path)):
            return self.fail(404)
        name = unquote(path[2]) or query.get("name", "")
        generation = str(bucket.objects.get(name, (b"", 0))[1])
        if query.get("ifGenerationMatch", generation) != generation:
            return self.fail(412)
        if query.get("ifGenerationNotMatch") == generation != "0":
            return self.answer(304)
        if url.path.startswith("/upload"):
            return self.upload(name, query, body)
        if not name:
            return self.answer(200, bucket.listing(**query) if path[1] else {"name": "bucket"})
        if name not in bucket.objects:
            return self.fail(404)
        if self.command == "DELETE":
            del bucket.objects[name]
            return self.answer(204)
        if query.get("alt") == "media":
            return self.download(bucket.objects[name][0], {"x-goog-generation": generation})
        return self.answer(200, bucket.describe(name))

    do_GET = do_POST = do_PUT = do_DELETE = handle_any

    def download(self, content, headers):
        if not (asked := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))):
            return self.answer(200, content, headers)
        start, size = int(asked[1]), len(content)
        part = content[start : int(asked[2] or size) + 1]
        span = {"Content-Range": f"bytes {start}-{start + len(part) - 1}/{size}"}
        return self.answer(206, part, headers | span) if part else self.fail(416)

    def upload(self, name, query, body):
        bucket = self.server
        if query["uploadType"] == "resumable":
            bucket.uploads[number := str(next(bucket.generations))] = json.loads(body)["name"]
            where = f"{bucket.url}/upload/storage/v1/b/bucket/o?uploadType=rest&upload_id={number}"
            return self.answer(200, b"", {"Location": where})
        if query["uploadType"] == "rest":  # our files fit one chunk
            name = bucket.uploads.pop(query["upload_id"])
        elif query["uploadType"] == "multipart":
            head, body = (part.split(b"\n\n", 1)[1] for part in body.split(b"\n--==0==")[:2])
            name = json.loads(head)["name"]
        bucket.objects[name] = (body, next(bucket.generations))
        return self.answer(200, bucket.describe(name))

    def fail(self, status):
        self.answer(status, {"error": {"code": status, "message": "refused"}})

    def answer(self, status, content=b"", headers=None):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for header in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass
