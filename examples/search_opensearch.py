"""An OpenSearch server as the retriever. Each search makes an index, and deletes it afterwards.

OPENSEARCH_URL=http://127.0.0.1:9200 normeval-hf compare cranfield -n snowball \\
    --retriever python:examples/search_opensearch.py:search
"""

import json
import os
import uuid
from urllib.request import Request, urlopen

DEPTH = 100


def call(method: str, path: str, *lines: dict) -> dict:
    body = "".join(f"{json.dumps(line)}\n" for line in lines).encode()
    url = f"{os.environ['OPENSEARCH_URL']}/{path}"
    with urlopen(Request(url, body, {"Content-Type": "application/json"}, method=method)) as reply:
        return json.load(reply)


def search(passages: list[str], queries: list[str]) -> list[list[int]]:
    index = f"normeval-{uuid.uuid4().hex}"
    call("PUT", index, {"mappings": {"properties": {"text": {"type": "text"}}}})
    try:
        for start in range(0, len(passages), 1000):
            lines = []
            for number, text in enumerate(passages[start : start + 1000], start):
                lines += [{"index": {"_id": number}}, {"text": text}]
            if call("POST", f"{index}/_bulk", *lines)["errors"]:
                raise RuntimeError("OpenSearch refused some passages")
        call("POST", f"{index}/_refresh")
        return [ranking(index, query) for query in queries]
    finally:
        call("DELETE", index)


def ranking(index: str, query: str) -> list[int]:
    request = {"query": {"match": {"text": query}}, "size": DEPTH, "_source": False}
    return [int(hit["_id"]) for hit in call("POST", f"{index}/_search", request)["hits"]["hits"]]
