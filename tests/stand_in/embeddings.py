"""A real, small embedding model on loopback, over the OpenAI protocol.

`python -m tests.stand_in.embeddings --download` fetches it; without the flag it is served until Ctrl-C.
"""

import sys
import threading
from functools import cache

from aiohttp import web

from tests.stand_in.server import StandIn

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
LONGEST = 256


def model_files(*, download=False):
    """Raises FileNotFoundError where the model has not been downloaded."""
    from huggingface_hub import hf_hub_download

    return [hf_hub_download(REPOSITORY, name, local_files_only=not download) for name in FILES]


@cache
def _model():
    import onnxruntime
    from tokenizers import Tokenizer, Truncation

    vocabulary, weights = model_files()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
    tokenizer = Tokenizer.from_file(vocabulary)
    tokenizer.padding, tokenizer.truncation = None, Truncation(LONGEST)
    return tokenizer.compile(), session


@cache
def _embed(text):
    """The mean of the tokens' vectors, and their number."""
    import numpy as np

    tokenizer, session = _model()
    ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    return session.run(None, inputs)[0][0].mean(axis=0).tolist(), ids.size


class Embedder(StandIn):
    """`batches` holds the texts of each call. A `failure`, as (status, body), is sent instead of vectors."""

    def __init__(self):
        super().__init__()
        self.batches = []
        self.failure = None

    @property
    def provider(self):
        return {"base_url": self.url, "model": "all-MiniLM-L6-v2", "price": {"input": 1, "output": 0}}

    def _routes(self):
        return [web.post("/v1/embeddings", self._serve)]

    async def _serve(self, request):
        body = await request.json()
        self.batches.append(body["input"])
        if self.failure:
            return web.json_response(self.failure[1], status=self.failure[0])
        vectors, sizes = zip(*map(_embed, body["input"]), strict=True)
        data = [{"object": "embedding", "index": at, "embedding": each} for at, each in enumerate(vectors)]
        usage = {"prompt_tokens": sum(sizes), "total_tokens": sum(sizes)}
        return web.json_response({"object": "list", "model": body["model"], "data": data, "usage": usage})


if __name__ == "__main__":
    model_files(download="--download" in sys.argv)
    if "--download" not in sys.argv:
        with Embedder() as server:
            print(server.url, flush=True)
            threading.Event().wait()
