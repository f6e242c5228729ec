"""SmolVLM in llama.cpp, built from the source that llama-cpp-python ships and driven through its bindings."""

import ctypes
import json
import os
import shutil
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from checkpoints import SMOLVLM, TOKENIZER_FILES
from comparison import Setup, made_once
from driver import Floats, Pixels

VERSION = "0.3.38"
IMAGE_TOKEN = 49190
IMAGE_ROWS = 64
LONGEST_SEQUENCE = 256  # llama.cpp rounds up to this.


def call(*command: object) -> None:
    words = list(map(str, command))
    print(" ".join(words), file=sys.stderr)
    result = subprocess.run(words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if result.returncode != 0:
        raise RuntimeError(result.stdout)


def download(source: Path) -> None:
    with tempfile.TemporaryDirectory(dir=source.parent) as folder:
        pip = [sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", "llama-cpp-python"]
        call(*pip, "--dest", folder, f"llama-cpp-python=={VERSION}")
        call("tar", "--extract", "--file", *Path(folder).glob("*.tar.gz"), "--directory", folder)
        Path(folder, f"llama_cpp_python-{VERSION}").rename(source)


def built(source: Path, isa: str | None, target: str) -> Path:
    folder = source.with_name(isa or "native")
    library = folder / f"bin/lib{target}.so"
    if not library.exists():
        cpu = ["-DGGML_NATIVE=OFF", "-DGGML_AVX2=ON"] if isa else ["-DGGML_NATIVE=ON"]
        options = ["-GNinja", "-DCMAKE_BUILD_TYPE=Release", f"-DSOURCE={source}/vendor/llama.cpp", *cpu]
        call("cmake", "-S", Path(__file__).with_name("llama_build"), "-B", folder, *options)
        call("cmake", "--build", folder, "--target", target)
    return library


def converted(source: Path, kind: str, *options: str) -> bytes:
    def convert(output: Path) -> None:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(SMOLVLM.folder(*TOKENIZER_FILES), folder, copy_function=os.symlink, dirs_exist_ok=True)
            # At its own setting, 2,048, a frame would be cut into 16 tiles.
            file = Path(folder, "preprocessor_config.json")
            settings = json.loads(file.read_text()) | {"size": {"longest_edge": 512}}
            file.unlink()
            file.write_text(json.dumps(settings))
            script = source / "vendor/llama.cpp/convert_hf_to_gguf.py"
            call(sys.executable, script, folder, "--outtype", kind, "--outfile", output, *options)

    return bytes(made_once(source.with_name(f"{kind}{''.join(options)}.gguf"), convert))


def bindings(source: Path, isa: str | None) -> tuple[Any, Any]:
    libraries = built(source, None, "mtmd").parent
    # The others use whichever library of kernels is already loaded.
    ctypes.CDLL(str(built(source, isa, "ggml-cpu")))
    os.environ["LLAMA_CPP_LIB_PATH"] = os.environ["MTMD_CPP_LIB"] = str(libraries)
    sys.path.append(str(source))
    import_module("llama_cpp._logger").set_verbose(False)
    return import_module("llama_cpp"), import_module("llama_cpp.mtmd_cpp")


class SmolVlm:
    def __init__(self, setup: Setup, kind: str) -> None:
        self.name = f"llama.cpp {kind.upper()}"
        source = made_once(setup.work / "llama/source", download)
        self._llama, self._mtmd = llama, mtmd = bindings(source, setup.isa)
        llama.llama_backend_init()
        mtmd.mtmd_log_set(import_module("llama_cpp._logger").llama_log_callback, None)
        model = llama.llama_model_load_from_file(converted(source, kind), llama.llama_model_default_params())
        self._width = llama.llama_model_n_embd(model)
        self._vocabulary = llama.llama_vocab_n_tokens(llama.llama_model_get_vocab(model))

        text = llama.llama_context_default_params()
        text.n_seq_max = setup.batch
        text.n_ctx = text.n_batch = setup.batch * LONGEST_SEQUENCE
        text.n_threads = text.n_threads_batch = setup.threads
        self._text = llama.llama_init_from_model(model, text)

        vision = mtmd.mtmd_context_params_default()
        vision.use_gpu, vision.print_timings, vision.n_threads = False, False, setup.threads
        self._vision = mtmd.mtmd_init_from_file(converted(source, kind, "--mmproj"), model, vision)

    def reply(self, prompt: list[int], pixels: Pixels, length: int) -> list[list[int]]:
        """A sequence for each frame, and all of them in every step."""
        self._llama.llama_memory_clear(self._llama.llama_get_memory(self._text), False)
        image_start = prompt.index(IMAGE_TOKEN)
        image_end = image_start + IMAGE_ROWS
        self._step(np.array([prompt[:image_start]] * len(pixels), np.int32), 0)
        self._step(np.stack([self._encode(frame) for frame in pixels]), image_start)
        columns = [self._step(np.array([prompt[image_end:]] * len(pixels), np.int32), image_end)]
        for position in range(len(prompt), len(prompt) + length - 1):
            columns.append(self._step(columns[-1], position))
        return np.hstack(columns).tolist()

    def _encode(self, frame: Pixels) -> Floats:
        mtmd = self._mtmd
        bitmap = mtmd.mtmd_bitmap_init(512, 512, frame.ctypes.data_as(ctypes.POINTER(ctypes.c_uint8)))
        chunks, marker = mtmd.mtmd_input_chunks_init(), mtmd.mtmd_default_marker()
        text = mtmd.mtmd_input_text(marker, len(marker), False, True)
        failed = mtmd.mtmd_tokenize(self._vision, chunks, ctypes.pointer(text), (ctypes.c_void_p * 1)(bitmap), 1)
        # The frame comes twice, as the only tile and as the overview. One is enough.
        parts = (mtmd.mtmd_input_chunks_get(chunks, i) for i in range(mtmd.mtmd_input_chunks_size(chunks)))
        images = (part for part in parts if mtmd.mtmd_input_chunk_get_type(part) == mtmd.MTMD_INPUT_CHUNK_TYPE_IMAGE)
        if failed or mtmd.mtmd_encode_chunk(self._vision, next(images)):
            raise RuntimeError("llama.cpp could not encode a frame")
        mtmd.mtmd_input_chunks_free(chunks)
        mtmd.mtmd_bitmap_free(bitmap)
        return np.ctypeslib.as_array(mtmd.mtmd_get_output_embd(self._vision), (IMAGE_ROWS, self._width)).copy()

    def _step(self, inputs: np.ndarray, position: int) -> np.ndarray:
        """Feeds each sequence its tokens or embeddings, and returns a column of the likeliest next tokens."""
        llama = self._llama
        sequences, each = inputs.shape[:2]
        are_tokens = inputs.ndim == 2
        batch = llama.llama_batch_init(sequences * each, 0 if are_tokens else self._width, 1)
        batch.n_tokens = sequences * each
        ctypes.memmove(batch.token if are_tokens else batch.embd, inputs.ctypes.data, inputs.nbytes)
        for i, (sequence, offset) in enumerate(np.ndindex(sequences, each)):
            batch.pos[i], batch.logits[i] = position + offset, offset == each - 1
            batch.n_seq_id[i], batch.seq_id[i][0] = 1, sequence
        if llama.llama_decode(self._text, batch):
            raise RuntimeError("llama.cpp could not decode a batch")
        llama.llama_batch_free(batch)
        logits = np.ctypeslib.as_array(llama.llama_get_logits(self._text), (sequences, self._vocabulary))
        return logits.argmax(axis=1, keepdims=True).astype(np.int32)
