"""The converters, on the smallest real checkpoints, judged by what the results hear and say."""

import wave

import numpy as np
import onnx
import pytest
import soundfile
import soxr
from faster_whisper import WhisperModel
from llama_cpp import Llama
from piper import PiperVoice
from tokenizers import Tokenizer

from bridge.engines.embedder import Embedder
from bridge.engines.models.choice import ModelChoice
from bridge.engines.models.convert_llama import convert_llama
from bridge.engines.models.convert_mpnet import convert_mpnet
from bridge.engines.models.convert_whisper import convert_whisper
from bridge.engines.models.hub import Repo
from bridge.engines.models.progress import Progress
from bridge.engines.models.store import locate_weights


@pytest.fixture
def downloads(cache):
    return cache.mkdir("checkpoints")  # 870 MB, kept between runs


def test_converted_whisper_hears_a_sentence(downloads, tmp_path):
    convert_whisper(Repo("openai/whisper-tiny", downloads, Progress()), tmp_path)
    voice = PiperVoice.load(locate_weights(ModelChoice(), "voice"))
    with wave.open(str(tmp_path / "speech.wav"), "wb") as speech:
        voice.synthesize_wav("Hello. The office is open on Monday morning.", speech)

    whisper = WhisperModel(str(tmp_path), device="cpu", cpu_threads=1, local_files_only=True)
    samples, rate = soundfile.read(tmp_path / "speech.wav", dtype="float32")
    segments, _ = whisper.transcribe(soxr.resample(samples, rate, 16_000), language="en")
    assert "monday morning" in "".join(segment.text for segment in segments).lower()


def test_converted_llama_splits_text_as_its_publisher_does_and_answers(downloads, tmp_path):
    repo = Repo("HuggingFaceTB/SmolLM2-135M-Instruct", downloads, Progress())
    convert_llama(repo, tmp_path)
    [file] = tmp_path.glob("*.gguf")
    llama = Llama(str(file), n_threads=1, n_threads_batch=1, verbose=False)

    text = "<|im_start|>user\nIt's $1,250  for flat 4B, café included?<|im_end|>\n"
    publishers = Tokenizer.from_file(str(repo.download("tokenizer.json")))
    assert llama.tokenize(text.encode(), special=True) == publishers.encode(text).ids

    assert "<|im_start|>" in llama.metadata["tokenizer.chat_template"]
    question = {"role": "user", "content": "What is the capital of France?"}
    reply = llama.create_chat_completion([question], max_tokens=16, temperature=0)
    assert "capital of France is Paris" in reply["choices"][0]["message"]["content"]


def test_converted_mpnet_embeds_texts_alike_alone_and_together_on_any_cpu(downloads, tmp_path):
    convert_mpnet(Repo(ModelChoice().embedder, downloads, Progress()), tmp_path)
    embedder = Embedder(tmp_path / "mpnet.onnx")
    texts = ["When do you open?", "What time do you open?", "The tap leaks.", "", "too long " * 200]
    alone = np.stack([embedder.embed_one(text) for text in texts])
    assert (alone * embedder.embed(texts)).sum(axis=1).min() > 0.99
    assert alone[0] @ alone[1] > alone[0] @ alone[2] + 0.3

    graph = onnx.load(tmp_path / "mpnet.onnx").graph
    constants = {each.name: onnx.numpy_helper.to_array(each) for each in graph.initializer}
    products = [node for node in graph.node if node.op_type == "MatMulIntegerToFloat"]
    largest = max(int(np.abs(constants[node.input[1]]).max()) for node in products)
    assert 2 * 255 * largest < 2**15  # or a CPU without VNNI would overflow
