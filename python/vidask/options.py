"""The keywords of each call. Written by scripts/write_python_options.py from the option tables: do not edit."""

# fmt: off
import os
from collections.abc import Callable, Iterable
from typing import Literal, TypeAlias, TypedDict

from vidask._runner import Progress
from vidask.models import AnyModel

StrPath: TypeAlias = str | os.PathLike[str]


class CallOptions(TypedDict, total=False):
    on_progress: Callable[[Progress], object] | None
    """Is told how long work is going."""


class EmbeddingsOptions(CallOptions, total=False):
    frame_encoder: str | None
    """The DINOv2 or CLIP model that embeds the frames. Default: dinov2-small."""


class ComplexityOptions(CallOptions, total=False):
    window: int | Iterable[int] | None
    """d: the seconds on each side that a frame is compared with; several take one pass. Default: 10."""
    frame_encoder: str | None
    """The DINOv2 or CLIP model that measures change. Default: dinov2-small."""
    shard: str | None
    """I/N: take only share I of N of the videos, for a job array; 0/N is N/N."""


class ExportTimelinesOptions(CallOptions, total=False):
    out: StrPath | None
    """Write the videos' timelines to this file, for 'vidask import'."""
    images: bool | None
    """With --out: include the cached image encodings, which are large. Default: False."""
    by_path: bool | None
    """With --out: go by the paths that the store has seen, and read no video. Default: False."""


class EngineOptions(TypedDict, total=False):
    store: StrPath | None
    """The folder of stored timelines (default: vidask in your data folder)."""
    threads: int | None
    """Threads to use (default: one for each usable CPU)."""
    precision: Literal["fast", "full"] | None
    """8-bit integer or 32-bit float arithmetic. Default: fast."""
    image_cache_mb: int | None
    """The store's cap on encoded frames, in MB. Default: 4096."""


class ReportOptions(CallOptions, total=False):
    table: Literal["leaderboard", "types", "outcomes", "grounding", "paired", "sweep", "cost", "complexity", "positions"] | None
    """Give this table alone."""
    baseline: str | None
    """The run to test the others against, by name or folder."""
    complexity: Literal["stored", "measure", "off"] | None
    """Use the videos' complexity where it is stored, or measure the rest too. Default: stored."""
    page_frames: int | None
    """The most frames in the page's browser of failures. Default: 1500."""


class FramesOptions(CallOptions, total=False):
    at: float | str | Iterable[float | str] | None
    """The frames on screen at these times, such as 2.5,1:30."""
    count: int | None
    """This many frames, evenly spread."""
    fps: float | None
    """This many frames for each second."""
    size: int | None
    """The longest side of a frame, in pixels (default: as it is shown)."""
    threads: int | None
    """Threads to use (default: one for each usable CPU)."""


class TranscribeOptions(CallOptions, total=False):
    from_: float | str | None
    """Use only the video from this time on, such as 1:30:00."""
    to: float | str | None
    """Use only the video up to this time."""
    speech: Literal["auto", "subtitles", "whisper", "off"] | None
    """Where speech comes from; auto prefers subtitles. Default: auto."""
    subtitles: str | None
    """The subtitle track: a language, a number from 1, or a file."""
    language: str | None
    """The spoken language, such as en (default: detected)."""
    detect_voice: bool | None
    """Transcribe only where a voice is heard; turn off for singing. Default: True."""
    transcriber: str | None
    """The Whisper model. Default: whisper-base."""


class ScoreOptions(CallOptions, total=False):
    predictions: StrPath | None
    """A file of choices or replies by id, from vidask or another tool."""
    spans: StrPath | None
    """A file of predicted time spans by id."""
    parser: Literal["own", "careful", "llovi", "videoads"] | None
    """How raw replies are read; `own` keeps the choices that a file has. Default: own."""
    verdicts: bool | None
    """Count the rating that the file gives each reply, as TempCompass's do. Default: False."""
    choice_base: Literal["auto", "zero", "one"] | None
    """The number of the first option in the predictions. Default: auto."""
    split: str | None
    """Of a folder or an hf: dataset, read the files with this in their path."""
    answers: StrPath | None
    """A file of the true answers by id, such as EgoSchema's subset_answers.json."""
    types: StrPath | None
    """A file of the questions' types by id."""
    truth_spans: StrPath | None
    """A file of the true spans, such as NExT-GQA's gsub_test.json."""
    answer_base: Literal["auto", "zero", "one"] | None
    """The number of the first option in the true answers. Default: auto."""


class ScreenTextOptions(CallOptions, total=False):
    from_: float | str | None
    """Use only the video from this time on, such as 1:30:00."""
    to: float | str | None
    """Use only the video up to this time."""
    captioner: AnyModel | None
    """The model that reads logos and other lettering. Default: smolvlm2-500m."""
    base_url: str | None
    """The server of the models named PROVIDER:NAME."""
    concurrency: int | None
    """Remote: the most requests at once to one model. Default: 8."""
    timeout: float | str | None
    """Remote: the longest that one attempt may take. Default: 600."""
    retries: int | None
    """Remote: how often a passing fault is tried again. Default: 5."""
    context: int | None
    """Remote: the tokens that the model holds (default: as its server tells)."""
    max_images: int | None
    """Remote: the most pictures in one request (default: the provider's limit)."""
    image_size: int | None
    """Remote: the longer side of a picture, in pixels. Default: 768."""
    image_tokens: int | None
    """Remote: the tokens to count for a picture (default: by its size)."""
    vision: Literal["auto", "on", "off"] | None
    """Remote: whether the model sees. Default: auto."""
    model_size: Literal["auto", "small", "large"] | None
    """Remote: a small model is not asked to cite or to summarise. Default: auto."""
    reasoning: Literal["auto", "off", "low", "medium", "high"] | None
    """Remote: how much the model thinks before it replies. Default: auto."""
    check_usage: bool | None
    """Remote: take too few counted prompt tokens as a prompt that was cut. Default: True."""
    reply_cache: bool | None
    """Reuse the answering model's reply to an equal request. Default: True."""
    dry_run: bool | None
    """Count the requests and tokens that this would take, and run no chat model. Default: False."""


class CaptionsOptions(CallOptions, total=False):
    from_: float | str | None
    """Use only the video from this time on, such as 1:30:00."""
    to: float | str | None
    """Use only the video up to this time."""
    model: AnyModel | None
    """Writes captions and answers: a preset, hf:OWNER/REPO[@REVISION], a folder, or openai:, ollama:, anthropic: or
    gemini: and NAME[@URL]. Default: smolvlm2-500m."""
    captioner: AnyModel | None
    """The model that writes captions. Default: smolvlm2-500m."""
    frame_encoder: str | None
    """The DINOv2 or CLIP model that measures change. Default: dinov2-small."""
    sampling: Literal["adaptive", "dense"] | None
    """Caption where the picture changes, or every clip. Default: adaptive."""
    budget: int | None
    """The most captions for one video (default: no limit)."""
    max_gap: float | str | None
    """Adaptive: the longest time between captions. Default: 60."""
    clip_length: float | str | None
    """Dense: the length of a clip. Default: 1."""
    stride: float | str | None
    """Dense: from one clip's start to the next (default: the clip length)."""
    clip_frames: int | None
    """Dense: the frames that a caption sees. Default: 1."""
    caption_prompt: str | None
    """What the captioner is asked, in place of the built-in prompt."""
    caption_tokens: int | None
    """The most tokens in a caption. Default: 32."""
    caption_samples: int | None
    """Sample this many captions for each moment, and keep the surest. Default: 1."""
    caption_top_p: float | None
    """With several samples: the share of probability that they draw from. Default: 0.95."""
    caption_temperature: float | None
    """With several samples: their temperature. Default: 0.7."""
    caption_seed: int | None
    """With several samples: their seed. Default: 0."""
    base_url: str | None
    """The server of the models named PROVIDER:NAME."""
    concurrency: int | None
    """Remote: the most requests at once to one model. Default: 8."""
    timeout: float | str | None
    """Remote: the longest that one attempt may take. Default: 600."""
    retries: int | None
    """Remote: how often a passing fault is tried again. Default: 5."""
    context: int | None
    """Remote: the tokens that the model holds (default: as its server tells)."""
    max_images: int | None
    """Remote: the most pictures in one request (default: the provider's limit)."""
    image_size: int | None
    """Remote: the longer side of a picture, in pixels. Default: 768."""
    image_tokens: int | None
    """Remote: the tokens to count for a picture (default: by its size)."""
    vision: Literal["auto", "on", "off"] | None
    """Remote: whether the model sees. Default: auto."""
    model_size: Literal["auto", "small", "large"] | None
    """Remote: a small model is not asked to cite or to summarise. Default: auto."""
    reasoning: Literal["auto", "off", "low", "medium", "high"] | None
    """Remote: how much the model thinks before it replies. Default: auto."""
    check_usage: bool | None
    """Remote: take too few counted prompt tokens as a prompt that was cut. Default: True."""
    reply_cache: bool | None
    """Reuse the answering model's reply to an equal request. Default: True."""
    dry_run: bool | None
    """Count the requests and tokens that this would take, and run no chat model. Default: False."""


class TimelineOptions(TranscribeOptions, total=False):
    model: AnyModel | None
    """Writes captions and answers: a preset, hf:OWNER/REPO[@REVISION], a folder, or openai:, ollama:, anthropic: or
    gemini: and NAME[@URL]. Default: smolvlm2-500m."""
    captioner: AnyModel | None
    """The model that writes captions. Default: smolvlm2-500m."""
    frame_encoder: str | None
    """The DINOv2 or CLIP model that measures change. Default: dinov2-small."""
    sampling: Literal["adaptive", "dense"] | None
    """Caption where the picture changes, or every clip. Default: adaptive."""
    budget: int | None
    """The most captions for one video (default: no limit)."""
    max_gap: float | str | None
    """Adaptive: the longest time between captions. Default: 60."""
    clip_length: float | str | None
    """Dense: the length of a clip. Default: 1."""
    stride: float | str | None
    """Dense: from one clip's start to the next (default: the clip length)."""
    clip_frames: int | None
    """Dense: the frames that a caption sees. Default: 1."""
    caption_prompt: str | None
    """What the captioner is asked, in place of the built-in prompt."""
    caption_tokens: int | None
    """The most tokens in a caption. Default: 32."""
    caption_samples: int | None
    """Sample this many captions for each moment, and keep the surest. Default: 1."""
    caption_top_p: float | None
    """With several samples: the share of probability that they draw from. Default: 0.95."""
    caption_temperature: float | None
    """With several samples: their temperature. Default: 0.7."""
    caption_seed: int | None
    """With several samples: their seed. Default: 0."""
    base_url: str | None
    """The server of the models named PROVIDER:NAME."""
    concurrency: int | None
    """Remote: the most requests at once to one model. Default: 8."""
    timeout: float | str | None
    """Remote: the longest that one attempt may take. Default: 600."""
    retries: int | None
    """Remote: how often a passing fault is tried again. Default: 5."""
    context: int | None
    """Remote: the tokens that the model holds (default: as its server tells)."""
    max_images: int | None
    """Remote: the most pictures in one request (default: the provider's limit)."""
    image_size: int | None
    """Remote: the longer side of a picture, in pixels. Default: 768."""
    image_tokens: int | None
    """Remote: the tokens to count for a picture (default: by its size)."""
    vision: Literal["auto", "on", "off"] | None
    """Remote: whether the model sees. Default: auto."""
    model_size: Literal["auto", "small", "large"] | None
    """Remote: a small model is not asked to cite or to summarise. Default: auto."""
    reasoning: Literal["auto", "off", "low", "medium", "high"] | None
    """Remote: how much the model thinks before it replies. Default: auto."""
    check_usage: bool | None
    """Remote: take too few counted prompt tokens as a prompt that was cut. Default: True."""
    reply_cache: bool | None
    """Reuse the answering model's reply to an equal request. Default: True."""
    screen_text: bool | None
    """Read the words that are shown in the picture. Default: True."""
    text_encoder: str | None
    """The model that matches questions to text. Default: minilm."""


class IndexOptions(TimelineOptions, CaptionsOptions, total=False):
    shard: str | None
    """I/N: take only share I of N of the videos, for a job array; 0/N is N/N."""


class SearchOptions(TimelineOptions, total=False):
    limit: int | None
    """The most results. Default: 10."""
    clips: StrPath | None
    """A folder to save the moments in, as video files."""


class SummarizeOptions(TimelineOptions, total=False):
    chapters: int | None
    """The chapters to aim for (default: by the video's length)."""
    words: int | None
    """The words to ask for in the summary. Default: 80."""
    llm: AnyModel | None
    """The model that answers. Default: smolvlm2-500m."""


class TableOptions(TimelineOptions, CaptionsOptions, total=False):
    frames: int | None
    """The most frames to show for each question. Default: 16."""
    llm: AnyModel | None
    """The model that answers. Default: smolvlm2-500m."""


class AskOptions(TimelineOptions, CaptionsOptions, total=False):
    preset: Literal["none", "llovi-egoschema", "llovi-next"] | None
    """LLoVi's settings for a benchmark; other options override them. Default: none."""
    strategy: Literal["auto", "frames", "standard", "summary", "cot", "plan-and-solve", "self-consistency", "blind", "video"] | None
    """What the model is shown, and how it reasons; auto fits the model. Default: auto."""
    frames: int | None
    """The most frames to show. Default: 16."""
    pick: Literal["relevant", "adaptive", "linspace", "interior", "middles"] | None
    """Frames: those that bear on the question, those where the picture changes, or an even formula. Default:
    relevant."""
    fps: float | None
    """Frames, video: show this many for each second, in place of --frames and --pick."""
    transcript: Literal["auto", "none", "all", "at-frames"] | None
    """The speech to show; auto picks lines where frames are picked, and else shows none. Default: auto."""
    speech_lines: int | None
    """The most lines of speech to pick. Default: 24."""
    caption_every: int | None
    """Show every Nth caption. Default: 1."""
    examples: StrPath | None
    """A file of solved questions to show first."""
    shots: int | None
    """How many solved questions to show (default: 6 with --examples)."""
    summary_form: Literal["c", "cq", "cqa"] | None
    """Summary: made from the captions alone (c), with the question (cq), or its options too. Default: cq."""
    summary_words: int | None
    """The words to ask for in a summary. Default: 500."""
    samples: int | None
    """Self-consistency: the chains of thought that vote. Default: 5."""
    hints: Literal["off", "one-turn", "turns"] | None
    """Reason through the question's sub-questions before answering. Default: off."""
    temperature: float | None
    """Of the answering model (default: 0, or 0.7 for self-consistency)."""
    seed: int | None
    """For everything that is sampled. Default: 0."""
    option_orders: int | None
    """Local models: ask with the options in up to this many orders, to cancel letter bias. Default: 5."""
    ground: bool | None
    """Also find the span that answers the question. Default: False."""
    ground_by: Literal["auto", "model", "engine"] | None
    """Who finds the span; auto leaves it to the model unless that is small. Default: auto."""
    evidence: int | None
    """The most moments to give as evidence. Default: 3."""
    max_tokens: int | None
    """The most tokens in an answer. Default: 96."""
    reasoning_tokens: int | None
    """The most tokens in a chain of thought. Default: 512."""
    prompt: StrPath | None
    """A template to ask with, or a folder of templates named as the built-in ones."""
    llm: AnyModel | None
    """The model that answers. Default: smolvlm2-500m."""
    full_index: bool | None
    """Index all of a long video first, in place of a coarse pass. Default: False."""
    captions: StrPath | None
    """Use these captions and no video: LLoVi's JSON, SRT, WebVTT, or a folder of such files."""
    durations: StrPath | None
    """A JSON file of video id -> seconds (default: where the captions end)."""
    caption_fps: float | None
    """Captions per second in LLoVi's JSON, which has no times. Default: 1."""
    video_id: str | None
    """The video's id in --captions (default: VIDEO, or its file's name)."""
    clips: StrPath | None
    """A folder to save the moments in, as video files."""


class EvaluateOptions(CallOptions, total=False):
    out: StrPath | None
    """The run's folder; the same command resumes it."""
    videos: StrPath | None
    """The folder of the videos (default: that of the questions)."""
    captions: StrPath | Iterable[StrPath] | None
    """Use these captions and no video: LLoVi's JSON, SRT, WebVTT, or a folder of such files."""
    durations: StrPath | Iterable[StrPath] | None
    """A JSON file of video id -> seconds (default: where the captions end)."""
    caption_fps: float | Iterable[float] | None
    """Captions per second in LLoVi's JSON, which has no times. Default: 1."""
    limit: int | Iterable[int] | None
    """Ask a sample of this many questions, drawn with --seed."""
    shuffle_options: bool | None
    """Show each question's options in an order drawn with --seed. Default: False."""
    judge: AnyModel | Iterable[AnyModel] | None
    """A model that rates the free-form answers which match no reference."""
    preset: Literal["none", "llovi-egoschema", "llovi-next"] | Iterable[Literal["none", "llovi-egoschema", "llovi-next"]] | None
    """LLoVi's settings for a benchmark; other options override them. Default: none."""
    strategy: Literal["auto", "frames", "standard", "summary", "cot", "plan-and-solve", "self-consistency", "blind", "video"] | Iterable[Literal["auto", "frames", "standard", "summary", "cot", "plan-and-solve", "self-consistency", "blind", "video"]] | None
    """What the model is shown, and how it reasons; auto fits the model. Default: auto."""
    frames: int | Iterable[int] | None
    """The most frames to show. Default: 16."""
    pick: Literal["relevant", "adaptive", "linspace", "interior", "middles"] | Iterable[Literal["relevant", "adaptive", "linspace", "interior", "middles"]] | None
    """Frames: those that bear on the question, those where the picture changes, or an even formula. Default:
    linspace."""
    fps: float | Iterable[float] | None
    """Frames, video: show this many for each second, in place of --frames and --pick."""
    transcript: Literal["auto", "none", "all", "at-frames"] | Iterable[Literal["auto", "none", "all", "at-frames"]] | None
    """The speech to show; auto picks lines where frames are picked, and else shows none. Default: auto."""
    speech_lines: int | Iterable[int] | None
    """The most lines of speech to pick. Default: 24."""
    caption_every: int | Iterable[int] | None
    """Show every Nth caption. Default: 1."""
    examples: StrPath | Iterable[StrPath] | None
    """A file of solved questions to show first."""
    shots: int | Iterable[int] | None
    """How many solved questions to show (default: 6 with --examples)."""
    summary_form: Literal["c", "cq", "cqa"] | Iterable[Literal["c", "cq", "cqa"]] | None
    """Summary: made from the captions alone (c), with the question (cq), or its options too. Default: cq."""
    summary_words: int | Iterable[int] | None
    """The words to ask for in a summary. Default: 500."""
    samples: int | Iterable[int] | None
    """Self-consistency: the chains of thought that vote. Default: 5."""
    hints: Literal["off", "one-turn", "turns"] | Iterable[Literal["off", "one-turn", "turns"]] | None
    """Reason through the question's sub-questions before answering. Default: off."""
    temperature: float | Iterable[float] | None
    """Of the answering model (default: 0, or 0.7 for self-consistency)."""
    seed: int | Iterable[int] | None
    """For everything that is sampled. Default: 0."""
    option_orders: int | Iterable[int] | None
    """Local models: ask with the options in up to this many orders, to cancel letter bias."""
    ground: bool | None
    """Also find the span that answers the question. Default: False."""
    ground_by: Literal["auto", "model", "engine"] | Iterable[Literal["auto", "model", "engine"]] | None
    """Who finds the span; auto leaves it to the model unless that is small. Default: auto."""
    evidence: int | Iterable[int] | None
    """The most moments to give as evidence. Default: 3."""
    max_tokens: int | Iterable[int] | None
    """The most tokens in an answer. Default: 96."""
    reasoning_tokens: int | Iterable[int] | None
    """The most tokens in a chain of thought. Default: 512."""
    prompt: StrPath | Iterable[StrPath] | None
    """A template to ask with, or a folder of templates named as the built-in ones."""
    from_: float | str | Iterable[float | str] | None
    """Use only the video from this time on, such as 1:30:00."""
    to: float | str | Iterable[float | str] | None
    """Use only the video up to this time."""
    model: AnyModel | Iterable[AnyModel] | None
    """Writes captions and answers: a preset, hf:OWNER/REPO[@REVISION], a folder, or openai:, ollama:, anthropic: or
    gemini: and NAME[@URL]. Default: smolvlm2-500m."""
    captioner: AnyModel | Iterable[AnyModel] | None
    """The model that writes captions. Default: smolvlm2-500m."""
    frame_encoder: str | Iterable[str] | None
    """The DINOv2 or CLIP model that measures change. Default: dinov2-small."""
    sampling: Literal["adaptive", "dense"] | Iterable[Literal["adaptive", "dense"]] | None
    """Caption where the picture changes, or every clip. Default: adaptive."""
    budget: int | Iterable[int] | None
    """The most captions for one video (default: no limit)."""
    max_gap: float | str | Iterable[float | str] | None
    """Adaptive: the longest time between captions. Default: 60."""
    clip_length: float | str | Iterable[float | str] | None
    """Dense: the length of a clip. Default: 1."""
    stride: float | str | Iterable[float | str] | None
    """Dense: from one clip's start to the next (default: the clip length)."""
    clip_frames: int | Iterable[int] | None
    """Dense: the frames that a caption sees. Default: 1."""
    caption_prompt: str | Iterable[str] | None
    """What the captioner is asked, in place of the built-in prompt."""
    caption_tokens: int | Iterable[int] | None
    """The most tokens in a caption. Default: 32."""
    caption_samples: int | Iterable[int] | None
    """Sample this many captions for each moment, and keep the surest. Default: 1."""
    caption_top_p: float | Iterable[float] | None
    """With several samples: the share of probability that they draw from. Default: 0.95."""
    caption_temperature: float | Iterable[float] | None
    """With several samples: their temperature. Default: 0.7."""
    caption_seed: int | Iterable[int] | None
    """With several samples: their seed. Default: 0."""
    base_url: str | Iterable[str] | None
    """The server of the models named PROVIDER:NAME."""
    concurrency: int | Iterable[int] | None
    """Remote: the most requests at once to one model. Default: 8."""
    timeout: float | str | Iterable[float | str] | None
    """Remote: the longest that one attempt may take. Default: 600."""
    retries: int | Iterable[int] | None
    """Remote: how often a passing fault is tried again. Default: 5."""
    context: int | Iterable[int] | None
    """Remote: the tokens that the model holds (default: as its server tells)."""
    max_images: int | Iterable[int] | None
    """Remote: the most pictures in one request (default: the provider's limit)."""
    image_size: int | Iterable[int] | None
    """Remote: the longer side of a picture, in pixels. Default: 768."""
    image_tokens: int | Iterable[int] | None
    """Remote: the tokens to count for a picture (default: by its size)."""
    vision: Literal["auto", "on", "off"] | Iterable[Literal["auto", "on", "off"]] | None
    """Remote: whether the model sees. Default: auto."""
    model_size: Literal["auto", "small", "large"] | Iterable[Literal["auto", "small", "large"]] | None
    """Remote: a small model is not asked to cite or to summarise. Default: auto."""
    reasoning: Literal["auto", "off", "low", "medium", "high"] | Iterable[Literal["auto", "off", "low", "medium", "high"]] | None
    """Remote: how much the model thinks before it replies. Default: auto."""
    check_usage: bool | None
    """Remote: take too few counted prompt tokens as a prompt that was cut. Default: True."""
    reply_cache: bool | None
    """Reuse the answering model's reply to an equal request. Default: True."""
    speech: Literal["auto", "subtitles", "whisper", "off"] | Iterable[Literal["auto", "subtitles", "whisper", "off"]] | None
    """Where speech comes from; auto prefers subtitles. Default: auto."""
    subtitles: str | Iterable[str] | None
    """The subtitle track: a language, a number from 1, or a file."""
    language: str | Iterable[str] | None
    """The spoken language, such as en (default: detected)."""
    detect_voice: bool | None
    """Transcribe only where a voice is heard; turn off for singing. Default: True."""
    transcriber: str | Iterable[str] | None
    """The Whisper model. Default: whisper-base."""
    screen_text: bool | None
    """Read the words that are shown in the picture. Default: True."""
    text_encoder: str | Iterable[str] | None
    """The model that matches questions to text. Default: minilm."""
    llm: AnyModel | Iterable[AnyModel] | None
    """The model that answers. Default: smolvlm2-500m."""
    with_and_without: str | Iterable[str] | None
    """Sweep these switches, such as shuffle-options."""
    shard: str | None
    """I/N: take only share I of N of the videos, for a job array; 0/N is N/N."""
    dry_run: bool | None
    """Count the requests and tokens that this would take, and run no chat model. Default: False."""
    split: str | None
    """Of a folder or an hf: dataset, read the files with this in their path."""
    answers: StrPath | None
    """A file of the true answers by id, such as EgoSchema's subset_answers.json."""
    types: StrPath | None
    """A file of the questions' types by id."""
    truth_spans: StrPath | None
    """A file of the true spans, such as NExT-GQA's gsub_test.json."""
    answer_base: Literal["auto", "zero", "one"] | None
    """The number of the first option in the true answers. Default: auto."""
